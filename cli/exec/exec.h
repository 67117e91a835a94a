/* Running a program of the user's on the fake devices. See exec/board.h. */
#ifndef CLI_EXEC_EXEC_H
#define CLI_EXEC_EXEC_H

#include "cli/cli.h"
#include "exec/board.h"

/* One run of a program. */
struct run {
	char *const *command;
	struct exec_board board;
	/*
	 * With a limit, it has no input or output. It is killed when that is up or on an interrupt,
	 * and nothing that it has started outlives it.
	 */
	double seconds;
	/* A shell command for the other side of a pair, which is a host of its own; or NULL. */
	const char *peer;
	bool peer_is_server;
};

struct ending {
	int status; /* as wait() gives it */
	bool timed_out;
	double seconds;
	json_object *records;
	struct exec_board board; /* as the run left it */
	char *report;		 /* a sanitizer's, from a run that had no output; or NULL */
};

/* environment.c */

/* Refuses a program that LD_PRELOAD cannot reach. */
void environment_prepare(const char *program, bool instrumented, bool has_faults);
/* In the process that is to become it, for the host that has @folder. */
void environment_apply(const char *folder);

/* fabric.c */

/*
 * Finds or starts the server of the fabric that @folder names, and keeps it alive. With none it is
 * the user's usual one, or one for this command alone if @is_private.
 */
void fabric_open(const char *folder, bool is_private);
/* Makes a host of @board, in @folder. Returns its connection, which is readable if the server dies.
 */
int fabric_join(const char *folder, struct exec_board *board);
/* Waits for the host's last records. False if the server has died. */
bool fabric_leave(int connection);

/* launch.c */

void launch(const struct run *run, struct ending *ending);
void ending_free(struct ending *ending);

/* faults.c */

struct parse_error;
/* Adds a fault or an incident to @board, which has room. */
bool faults_add(struct exec_board *board, const char *text, struct parse_error *error);
/* With @aloud, names each that the run never reached. */
bool faults_were_met(const struct exec_board *board, bool aloud);

/* sweep.c */

/* Takes @why: the run may have missed a finding, and must not pass. */
void summary_set_untested(json_object *summary, char *why);
/* Says what of one run went unchecked. False if its records cannot be trusted. */
bool summary_note_gaps(json_object *summary, const struct ending *ending, bool with_faults);
/* Runs it once for each point that the @first run has listed. */
void sweep(struct run run, json_object *summary, const struct ending *first);

/* stacks.c */

/*
 * Turns the sites of @records into lists of "function place". Adds the program's own innermost
 * "function" and its "site", and the names of the "library_functions" within that.
 */
void stacks_name(json_object *records);

/* known.c */

/* The name of the libraries' known defect that @record shows, or NULL. @fault may be NULL. */
const char *known_defect_of(const json_object *record, const json_object *fault);

/* findings.c */

/* Adds what one run has found to @summary's lists. @fault is the option that replays it, or NULL.
 */
void findings_collect(json_object *summary, struct ending *ending, bool with_faults,
		      const char *fault);

/* print.c */

void findings_print(FILE *out, const json_object *summary);

/* suppressions.c */

void suppressions_read(const char *path);
bool is_suppressed(const json_object *finding);

#endif
