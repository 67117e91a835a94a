/* What the engine and the sanitizers cost with nothing to run. */
#include "fuzz/targets/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* libFuzzer gives up on a target that has no coverage at all. */
	return size && !data;
}
