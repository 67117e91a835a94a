/* The processes that the command starts. */
#ifndef CLI_CHILDREN_H
#define CLI_CHILDREN_H

#include <signal.h>
#include <sys/types.h>

/*
 * Starts a runner, an engine or the guest, which ends when this process does. Neither the user's
 * limits nor their sanitizer options reach it. -1 leaves a stream as /dev/null.
 */
pid_t start_child(char *const *arguments, int input, int output, int errors);
/* Does that for this process. */
void forget_user_setup(void);
/* Ends the process if a limit that cannot be lifted leaves a sanitizer no room. */
void need_address_space(void);

/* From now on, whatever a child leaves behind becomes a child of this process. */
void adopt_orphans(void);
/* Kills every child, and then theirs, and waits for them. */
void kill_children(void);

/* From now on Ctrl-C, SIGTERM and a hang-up only set @interrupted, to their number. */
void catch_interrupts(void);
extern volatile sig_atomic_t interrupted;

#endif
