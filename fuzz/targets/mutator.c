/* libFuzzer's hook for structure-aware mutation, which the relay calls for AFL++. */
#include "base/sanitizer.h"
#include "fuzz/program/generate.h"
#include "fuzz/targets/target.h"

/*
 * Parents are as short as they can be, and starting and ending a program costs as much as many
 * calls. So the longer nothing new has come, the more calls are added to a mutant.
 */
#define BARREN_RUNS_A_CALL 8
#define MOST_MORE_CALLS 24

int target_provider = -1;
bool input_is_mutant;

static struct program program, other;

/* Another target's ops have new code without end, and would take the time from this one's. */
static size_t foreign_calls(const struct program *mutant)
{
	size_t count = 0;

	for (size_t index = 0; index < mutant->count; index++)
		count += !(mutant->calls[index].op->areas & target_areas);
	return count;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned int seed)
{
	struct generator generator = { seed, target_areas, target_provider };
	size_t queued = one_in(&generator, 3) ? fault_queue_take(data, limit, seed) : 0;

	input_is_mutant = true;
	generator.more_calls = MIN(parents_barren_runs() / BARREN_RUNS_A_CALL, MOST_MORE_CALLS);
	if (queued)
		return queued;
	if (one_in(&generator, 4) && variations_take(&generator, &program))
		return program_encode(&program, data, limit);
	/* What the engine gives is mostly the last mutant, so that changes pile up. */
	if (!one_in(&generator, 4))
		size = parents_take(&generator, data, limit) ?: size;
	program_decode(&program, data, size);
	parents_mark_failures(&program);
	/* The engine's own mutations now and then, for what ours never think of. */
	if (LLVMFuzzerMutate && size && one_in(&generator, 16)) {
		size = LLVMFuzzerMutate(data, size, limit);
		/* MSan does not see the engine write the words that it copies in from its stack. */
		mark_initialised(data, size);
		program_decode(&other, data, size);
		if (foreign_calls(&other) <= foreign_calls(&program))
			return size;
	}
	if (one_in(&generator, 5)) {
		program_decode(&other, data, parents_take_any(&generator, data, limit));
		program_splice(&generator, &program, &other);
	} else {
		program_mutate(&generator, &program);
	}
	return program_encode(&program, data, limit);
}
