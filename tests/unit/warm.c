/* What an opening has made is checked in a warm start as in a cold one. */
#include <infiniband/verbs.h>

#include "fuzz/executor/warm.h"
#include "seam/libc/libc.h"
#include "tests/unit/support.h"

#define PROGRAM "provider rxe\n" DOMAIN "scene(pd)"

static struct ibv_context *context_of(struct step *step)
{
	return ((struct ibv_pd *)pointer(step, "pd"))->context;
}

static void keep_list(struct step *step)
{
	CALL_VOID(step, wrong ? (void)ibv_get_device_list(NULL) : (void)0);
}

static void free_device(struct step *step)
{
	CALL_VOID(step, seam_free(wrong ? context_of(step)->device : NULL, 0));
}

static void close_descriptor(struct step *step)
{
	CALL_VOID(step, seam_close(wrong ? context_of(step)->cmd_fd : -1));
}

static void warm_up(scene_function *scene, const char *text)
{
	warm_forget();
	execution.warm = true;
	wrong = false;
	for (int run = 0; run < 3; run++)
		assert_string_equal(play(scene, text), "");
}

static void assert_fires_warm(scene_function *scene, const char *title)
{
	warm_up(scene, PROGRAM);
	assert_only_wrong_fires(scene, PROGRAM, title);
	assert_int_equal(execution.restored_calls, 1);
}

static void a_leak_is_seen(void **state)
{
	assert_fires_warm(keep_list, "heap: leak in ibv_get_device_list");
}

static void the_opening_keeps_its_descriptors(void **state)
{
	assert_fires_warm(close_descriptor,
			  "descriptors: close of another's descriptor in open_cdev_internal");
}

static bool is_use_after_free(const struct verdict *verdict)
{
	return execution.restored_calls && verdict->finding.released &&
	       strstr(verdict->finding.title, "sanitizer: heap-use-after-free");
}

static void a_freed_block_of_the_snapshot_is_poisoned(void **state)
{
	warm_up(free_device, PROGRAM);
	parse(PROGRAM);
	assert_int_equal(execute_apart(is_use_after_free), APART_MISSED);
	wrong = true;
	assert_int_equal(execute_apart(is_use_after_free), APART_FOUND);
}

static void another_opening_starts_cold(void **state)
{
	static const char *const others[] = {
		"provider rxe\nkernel 5.4\n" CONTEXT,
		"provider rxe\nibv_fork_init()\n" CONTEXT,
		"provider rxe\nibv_open_device() fail alloc:1",
		CONTEXT,
	};

	warm_up(keep_list, PROGRAM);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		run_text(others[i]);
		assert_int_equal(execution.restored_calls, 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_leak_is_seen),
		cmocka_unit_test(the_opening_keeps_its_descriptors),
		cmocka_unit_test(a_freed_block_of_the_snapshot_is_poisoned),
		cmocka_unit_test(another_opening_starts_cold),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
