/*
 * Warm starts. Most programs begin by opening the device, which takes longer than all the rest.
 *
 * A program's *opening* is its settings and its calls up to the first that makes a context. If no
 * fault is planned in those and they give no finding, the state that they leave is kept as a
 * snapshot. A later program with the same opening goes on from there, to the same verdict: its
 * context is still closed, and every check still runs.
 */
#ifndef FUZZ_EXECUTOR_WARM_H
#define FUZZ_EXECUTOR_WARM_H

#include "base/util.h"

/* After seam_begin(). Returns how many of the program's calls a snapshot has made needless. */
size_t warm_start(void);
/* After each call that did run. */
void warm_note_step(size_t index);
/* Between programs, when what an opening does has changed. */
void warm_forget(void);

#endif
