/*
 * The threads of a reproducer. A call that stopped on its way becomes a function that a thread of
 * its own runs, and run() passes control as the executor did. The other calls stay in run().
 */
#ifndef FUZZ_REPRO_THREADS_H
#define FUZZ_REPRO_THREADS_H

#include "fuzz/repro/repro.h"

/* Before the others. @verdict may be NULL. Returns whether any call needs a thread. */
bool threads_plan(const struct verdict *verdict);
bool needs_thread(size_t index);
/* The variables that the threads share, for the calls before @end. */
void shared_variables_print(FILE *out, size_t end);
/* Just before the call at @index itself. */
void pause_print_in_c(FILE *out, size_t index);
/* In run(), in place of a call that needs a thread. */
void start_print(FILE *out, size_t index);
/* What follows the start of the call at @index, and with @is_last all the rest. */
void turns_print_in_c(FILE *out, size_t index, bool is_last);

#endif
