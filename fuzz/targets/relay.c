#include "fuzz/targets/relay.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/targets/target.h"

static struct relay *relay;

bool relay_join(void)
{
	const char *descriptor = getenv(RELAY_VARIABLE);
	void *shared;

	if (!descriptor)
		return false;
	shared = mmap(NULL, sizeof(*relay), PROT_READ | PROT_WRITE, MAP_SHARED,
		      (int)strtol(descriptor, NULL, 10), 0);
	if (shared != MAP_FAILED)
		relay = shared;
	return relay;
}

void relay_fill(const uint8_t *data, size_t size)
{
	if (!relay)
		return;
	relay->maker = getpid();
	if (relay->size)
		return;
	size = MIN(size, RELAY_BYTES);
	memcpy(relay->mutant, data, size);
	relay->size = LLVMFuzzerCustomMutator(relay->mutant, size, RELAY_BYTES, relay->seed++);
}
