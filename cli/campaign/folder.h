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

#include "cli/files.h"
#include "cli/inputs/inputs.h"

/* Makes it if need be, and holds it against other runs until the process ends. */
void folder_open(const char *path);
/* Only for reading it, which may go on beside a run. */
void folder_look(const char *path);
/* The caller frees the result. */
char *folder_path(const char *relative);
/* Makes a subfolder, and first drops what it held if @fresh. The caller frees the result. */
char *folder_make(const char *relative, bool fresh);
/* Adds a binary input to @folder, under a name that its bytes decide. */
void folder_add_input(const char *folder, const void *data, size_t size);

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

#endif
