/* Running a program of the user's on the fake devices. See exec/board.h. */
#ifndef CLI_EXEC_EXEC_H
#define CLI_EXEC_EXEC_H

#include "cli/cli.h"
#include "exec/board.h"

struct outcome {
	int status; /* as wait() gives it */
	bool timed_out;
	double seconds;
	json_object *records;
	struct exec_board board; /* as the processes left it */
};

/* launch.c */

/* Refuses a program that LD_PRELOAD cannot reach, and sets the environment for one that it can. */
void launch_prepare(char *const *command, bool instrumented, bool catches_crashes);
/*
 * With a limit in @seconds, it runs with no input or output. It is killed when that is up or on an
 * interrupt, and nothing that it has started outlives it.
 */
void launch(char *const *command, const struct exec_board *board, double seconds,
	    struct outcome *outcome);

/* stacks.c */

/* Turns the stacks of @records into lists of "function place", and adds the program's "function".
 */
void stacks_name(json_object *records);

/* findings.c */

/* Adds what one run has found to @summary's lists. @fault is the option that replays it, or NULL.
 */
void findings_collect(json_object *summary, struct outcome *outcome, bool with_faults,
		      const char *fault);
void findings_print(FILE *out, const json_object *summary);

/* suppressions.c */

void suppressions_read(const char *path);
bool is_suppressed(const json_object *finding);

#endif
