/* A mutator for AFL++ that changes nothing, so that afl-fuzz runs one input for as long as it is
 * let. */
#include <stddef.h>
#include <stdint.h>

void *afl_custom_init(void *engine, unsigned int seed)
{
	(void)seed;
	return engine;
}

size_t afl_custom_fuzz(void *state, uint8_t *input, size_t size, uint8_t **output)
{
	(void)state;
	*output = input;
	return size;
}

void afl_custom_deinit(void *state)
{
	(void)state;
}
