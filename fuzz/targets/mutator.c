/* libFuzzer's hooks for structure-aware mutation. */
#include "fuzz/program/generate.h"
#include "fuzz/targets/target.h"

static struct program program, other;

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned int seed)
{
	struct generator generator = { seed, target_areas, target_provider };
	size_t queued = one_in(&generator, 2) ? fault_queue_take(data, limit, seed) : 0;

	if (queued)
		return queued;
	/* The engine's own mutations now and then, for what ours never think of. */
	if (LLVMFuzzerMutate && size && one_in(&generator, 16))
		return LLVMFuzzerMutate(data, size, limit);
	program_decode(&program, data, size);
	program_mutate(&generator, &program);
	return program_encode(&program, data, limit);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
				 size_t second_size, uint8_t *out, size_t limit, unsigned int seed)
{
	struct generator generator = { seed, target_areas, target_provider };

	program_decode(&program, first, first_size);
	program_decode(&other, second, second_size);
	program_splice(&generator, &program, &other);
	return program_encode(&program, out, limit);
}
