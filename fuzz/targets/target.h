/* A fuzz target is the shared code of this folder, and one file that says which ops it generates.
 */
#ifndef FUZZ_TARGETS_TARGET_H
#define FUZZ_TARGETS_TARGET_H

#include "fuzz/program/op.h"
#include "seam/fault.h"
#include "seam/pause.h"
#include "seam/state/snapshot.h"

extern const unsigned int target_areas;

struct generator;
struct program;
struct verdict;

/* alone.c: the execution's on_finding(), and after each run. */
void alone_take_finding(const struct verdict *verdict);
void alone_end_run(void);

/* feedback.c */
bool engine_is_afl(void);
/* After each run. Says whether it reached anything new. */
bool feedback_give(const uint8_t *data, size_t size);
/* So that a warm start shows the engine what a cold one does. */
void feedback_save(struct snapshot *snapshot);

/* parents.c. That something ran twice matters, but how often only says how long the program is. */
#define MOST_HITS 2
/* After each run: its input, then each counter that it hit. The last says whether one was new. */
void parents_begin(const uint8_t *data, size_t size, size_t counters);
void parents_note(size_t counter, unsigned int hits);
bool parents_end(void);
/* How many runs in a row have hit nothing new. */
size_t parents_barren_runs(void);
/* Gives an input to mutate, and returns its size; 0 if there is none. */
size_t parents_take(struct generator *generator, uint8_t *data, size_t limit);
/* Marks the calls that failed in the input which that has just given, decoded as @program. */
void parents_mark_failures(struct program *program);
/* Gives an input, however much time it has had. */
size_t parents_take_any(struct generator *generator, uint8_t *data, size_t limit);

/* variations.c: after each run; after one with a new finding; and the next variation, if any. */
void variations_collect(bool is_seed);
void variations_spread(void);
bool variations_take(struct generator *generator, struct program *program);

/* relay.c: whether AFL++ has our mutator; and after each input. */
bool relay_join(void);
void relay_fill(const uint8_t *data, size_t size);

/* hooks.c */
void ignore_comparison(void);

/* mutator.c: the only provider whose programs are made and run, or -1. */
extern int target_provider;
/* Whether it made the input that runs next. */
extern bool input_is_mutant;

/* fault_queue.c */
void fault_queue_note_point(const struct fault_point *point);
void fault_queue_note_pause(const struct pause *point);
/* After each run. It changes the program. */
void fault_queue_collect(void);
/* Gives an input that is waiting, and returns its size; 0 if there is none. */
size_t fault_queue_take(uint8_t *data, size_t limit, uint64_t random);

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit) __attribute__((weak));
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned int seed);

#endif
