/*
 * Reports of an output folder.
 *
 * A *cause* is a known finding, or else the titles that blame the same place for the same check.
 * It has "name", "summary", a rating, "provider", "confirmed", and its "findings", the shortest
 * program first; if it is known, also "known", "explanation", "versions" and "fix". Each finding
 * adds to its stored form the "program" as its file has it, and from a replay the "trace", the
 * "source" around the frame to blame, and the "reproducer".
 */
#ifndef CLI_REPORT_REPORT_H
#define CLI_REPORT_REPORT_H

#include "cli/cli.h"

/*
 * causes.c: "folder", "rdma_core", "causes" by severity, and "progress". Unless @only is NULL, its
 * keys are the folders of the findings that count.
 */
json_object *report_gather(const char *folder, const json_object *only);
/* The file and line of a frame, "function file:line". The caller frees the file; NULL if it has
 * none. */
char *frame_place(const char *frame, long *line);
/* The library's frame that is most to blame; NULL if there is none. */
const char *finding_frame(const json_object *finding);

typedef void report_writer(FILE *out, const json_object *report);

report_writer write_page, write_mail, write_sarif, write_junit;

/* page.c: where @cause was confirmed, in words. */
const char *confirmation_of(const json_object *cause);

/* filters.c: the page's buttons, and the attributes by which they hide a cause's elements. */
void filters_print(FILE *out, const json_object *causes);
void filters_mark(FILE *out, const json_object *cause);

/* pictures.c: inline SVG */
void timeline_print(FILE *out, const json_object *finding);
void progress_print(FILE *out, const json_object *progress);

#endif
