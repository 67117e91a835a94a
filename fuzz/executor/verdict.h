/* Keeping the findings of a run, and steering past the known ones. Private to the executor. */
#ifndef FUZZ_EXECUTOR_VERDICT_H
#define FUZZ_EXECUTOR_VERDICT_H

#include <setjmp.h>

/* Where a run goes on once a finding, or a rule, has ended it. */
extern sigjmp_buf verdict_unwind;

/* Forgets the last run's, and takes the seam's hooks. */
void verdicts_begin(void);

#endif
