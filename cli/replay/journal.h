/*
 * What a replay on a real kernel keeps in its output folder.
 *
 *   journal.jsonl   a line that names each program, on the disk before it runs; one with its result
 *   kernel/NAME/    a finding that may be the kernel's: the program, report.txt and finding.json
 *
 * A folder that the user did not name is removed at the end, unless it holds such a finding.
 */
#ifndef CLI_REPLAY_JOURNAL_H
#define CLI_REPLAY_JOURNAL_H

#include "cli/inputs/inputs.h"

/*
 * @out may be NULL. A result is resumed only under the same @setup, which names the backend and
 * what was asked of it. Only a program that runs @on_host can be blamed for the host's restart.
 */
void journal_open(const char *out, bool resume, const char *setup, bool on_host);
/* Returns the result that a resumed replay already has, or else NULL: then @input must run. */
json_object *journal_begin(const struct input *input);
void journal_end(const struct input *input, json_object *reply);
void journal_close(void);

#endif
