/* The runner of the fake kernel. In a build for coverage it also keeps the counts true. */
#include "fuzz/runner/runner.h"

#include <stdlib.h>
#include <string.h>

#include "mock/backend.h"

extern char counters[] __asm__("__start___llvm_prf_cnts") __attribute__((weak));
extern char counters_end[] __asm__("__stop___llvm_prf_cnts") __attribute__((weak));

/* As keys: the last byte of each call instruction under which something has failed. */
static json_object *failed_calls;

static void note_failure(const struct failure *failure)
{
	char key[24];

	for (unsigned int i = 0; i < failure->stack.depth; i++) {
		snprintf(key, sizeof(key), "%lx", failure->stack.frames[i]);
		json_put_flag(failed_calls, key, true);
	}
}

/* llvm-cov works most counts out from others, which goes wrong for a function that never returned.
 */
static void serve_counted_run(json_object *request, json_object *reply)
{
	size_t size = (uintptr_t)counters_end - (uintptr_t)counters;
	static char *saved;

	saved = saved ?: malloc(size);
	if (!saved)
		abort();
	memcpy(saved, counters, size);
	failed_calls = json_put(reply, "failed_calls", json_object_new_object());
	execution.on_failure = note_failure;
	serve_run(request, reply);
	execution.on_failure = NULL;
	if (execution.cut_short)
		memcpy(counters, saved, size);
}

int main(void)
{
	const struct service counting[] = { { "run", serve_counted_run }, {} };

	execution.backend = &mock_backend;
	return runner_serve(counters ? counting : counting + 1);
}
