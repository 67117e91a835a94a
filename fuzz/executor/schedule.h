/*
 * The order in which threads run.
 *
 * Calls start in the order of the program. When one pauses or has to wait, the next starts. A call
 * in flight goes on when a later one needs it to be over: one of the same thread, one that takes
 * what it makes, or one whose borrows conflict with its own. The rest go on at the end, oldest
 * first.
 */
#ifndef FUZZ_EXECUTOR_SCHEDULE_H
#define FUZZ_EXECUTOR_SCHEDULE_H

#include "fuzz/executor/step.h"

/* Has @run make the call at @index, on its thread. It may still be in flight afterwards. */
void schedule_call(size_t index, void (*run)(size_t index));
void schedule_finish(void);

/* Whether a pause in the call at @index could let the next call start. */
bool schedule_has_rival(const struct program *program, size_t index);

#endif
