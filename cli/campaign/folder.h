/*
 * An output folder.
 *
 *   corpus/          the engine's inputs
 *   findings/NAME/   program.vf, input.bin, report.txt and finding.json
 *   progress.jsonl   the figures of each campaign as it went
 *   .work/           whatever is unfinished; the next run picks it up or clears it
 *
 * A finding is written under .work/ and then renamed, so it is either whole or absent.
 */
#ifndef CLI_CAMPAIGN_FOLDER_H
#define CLI_CAMPAIGN_FOLDER_H

#include "cli/inputs/inputs.h"

/* Makes it if need be, and holds it against other runs until the process ends. */
void folder_open(const char *path);
/* Only for reading it, which may go on beside a run. */
void folder_look(const char *path);
/* The caller frees the result. */
char *folder_path(const char *relative);
/* Makes a subfolder, and first drops what it held if @fresh. The caller frees the result. */
char *folder_make(const char *relative, bool fresh);
/* Ends the process if the file cannot be written whole. */
void write_file(const char *path, const void *data, size_t size);
void write_durably(const char *folder, const char *name, const void *data, size_t size);
/* Adds a binary input to @folder, under a name that its bytes decide. */
void folder_add_input(const char *folder, const void *data, size_t size);
/* A temporary folder that goes when the process exits. Its path has no blank, colon or '%'. */
char *scratch_folder(void);
/* Makes the folder @path, and ends the process if it cannot. */
void make_parents_and(char *path);

/*
 * Shrinks @input and stores it as a reproducer of @finding, unless the folder has that title.
 * Adds "folder" to @finding, and returns whether it was new.
 */
bool folder_save(json_object *finding, const struct input *input, bool steer);
/* The stored findings, each with its "folder". */
json_object *folder_findings(void);
extern unsigned int unreadable_findings; /* that it has passed over, with a warning */
/* Of one of those: its path as it is, even where that is not UTF-8. */
const char *finding_folder(json_object *finding);
/* The objects on the lines of a file, if there is one. A line that was cut short is passed over. */
json_object *read_json_lines(const char *path);

/* sweep.c: runs @input, and with @faults once more for each fault point. False if it does not
 * parse. */
typedef void reply_taker(const struct input *input, const json_object *reply);
bool sweep_program(const struct input *input, bool steer, bool faults, reply_taker *take);

/* minimize.c: the smallest program that gives @finding, as "program" and "binary". */
json_object *shrink(const json_object *finding, const struct input *input, bool steer);

#endif
