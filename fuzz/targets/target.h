/* A fuzz target is the shared code of this folder, and one file that says which ops it generates.
 */
#ifndef FUZZ_TARGETS_TARGET_H
#define FUZZ_TARGETS_TARGET_H

#include "fuzz/program/op.h"
#include "seam/fault.h"
#include "seam/pause.h"
#include "seam/state/snapshot.h"

extern const unsigned int target_areas;
/* The only provider whose programs it runs, or -1. */
extern int target_provider;

struct verdict;

/* alone.c: the execution's on_finding(), and after each run. */
void alone_take_finding(const struct verdict *verdict);
void alone_end_run(void);

/* feedback.c */
bool engine_is_afl(void);
/* After each run. */
void feedback_give(void);
/* So that a warm start shows the engine what a cold one does. */
void feedback_save(struct snapshot *snapshot);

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
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
				 size_t second_size, uint8_t *out, size_t limit, unsigned int seed);

#endif
