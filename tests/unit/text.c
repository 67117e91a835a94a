/* The text form: what it accepts, and what it says about the rest. */
#include <stdlib.h>

#include "tests/unit/support.h"

#define MR MEMORY "mr = ibv_reg_mr(pd, mem)\n"

static void assert_refused(const char *text, const char *expected)
{
	struct parse_error error;
	char message[400];

	assert_false(program_parse(&program, text, strlen(text), &error));
	snprintf(message, sizeof(message), "%u:%u: %s", error.line, error.column, error.message);
	if (strncmp(message, expected, strlen(expected)) != 0)
		fail_msg("%s\nsaid:     %s\nexpected: %s", text, message, expected);
}

static void typing_mistakes_name_the_nearest_word(void **state)
{
	assert_refused("ctx = ibv_opne_device()",
		       "1:7: unknown call 'ibv_opne_device'; did you mean 'ibv_open_device'?");
	assert_refused(CONTEXT "ibv_alloc_pd(cxt)",
		       "2:14: unknown variable 'cxt'; did you mean 'ctx'?");
	assert_refused("memory(sise=1)", "1:8: unknown argument 'sise'; did you mean 'size'?");
	assert_refused(MEMORY "ibv_reg_mr(pd, mem, access=LOCAL_WRIT)",
		       "4:28: unknown flag 'LOCAL_WRIT'; did you mean 'LOCAL_WRITE'?");
	assert_refused("memory() -> EBUSSY",
		       "1:13: unknown result 'EBUSSY'; did you mean 'EBUSY'?");
	assert_refused("memory() fail ioclt:1",
		       "1:15: unknown kind of fault 'ioclt'; did you mean 'ioctl'?");
	assert_refused("provider mlx", "1:10: unknown provider 'mlx'; did you mean 'mlx5'?");
	assert_refused("provder rxe", "1:1: unknown word 'provder'; did you mean 'provider'?");
	assert_refused("env MLX5_CQE_SIZ=64",
		       "1:5: unknown setting 'MLX5_CQE_SIZ'; did you mean 'MLX5_CQE_SIZE'?");
}

static void other_mistakes_give_their_cause(void **state)
{
	assert_refused("memory(size=12x)", "1:13: '12x' is not a number");
	assert_refused(CONTEXT "ibv_create_cq(ctx, cqe=8G)", "2:24: 8G does not fit in 32 bits");
	assert_refused("memory(size=1, size=2)", "1:16: size is given twice");
	assert_refused("ibv_alloc_pd()", "1:14: ibv_alloc_pd needs its argument 'ctx'");
	assert_refused(MEMORY "ibv_dereg_mr(pd)", "4:14: 'pd' is the PD of line 2");
	assert_refused("memory() fail alloc:1=EIO", "1:23: alloc cannot be made to fail with EIO");
	assert_refused("memory()\nprovider rxe", "2:1: settings come before the first call");
	assert_refused("T5: memory()", "1:1: 'T5' is no thread");
	assert_refused("T2: provider rxe", "1:5: a setting belongs to no thread");
	assert_refused("memory() pause after mmap:1", "1:10: memory always runs alone");
	assert_refused(CONTEXT "ibv_alloc_pd(ctx) pause ioctl:1",
		       "2:25: a pause is 'before' or 'after'");
	assert_refused(CONTEXT "ibv_alloc_pd(ctx) pause after ioctl:256",
		       "2:37: pause points are numbered");
	assert_refused(CONTEXT "ibv_alloc_pd(ctx) pause after ioctl pause after free",
		       "2:37: a call may have only one pause");
	assert_refused("memory(", "1:8: expected an argument before the end of the line");
}

static void breaches_of_the_contract_give_the_rule(void **state)
{
	assert_refused(MR "ibv_dereg_mr(mr)\nibv_dereg_mr(mr)",
		       "6:14: 'mr' cannot be passed to ibv_dereg_mr: it has been released");
	assert_refused(
		DOMAIN "ibv_close_device(ctx)",
		"3:18: 'ctx' cannot be passed to ibv_close_device: other objects still need it");
	assert_refused(DOMAIN "buf = ibv_alloc_buf(pd)\nibv_dealloc_pd(pd)",
		       "4:16: 'pd' cannot be passed");
	assert_refused(DOMAIN "buf = ibv_alloc_buf(pd)\nibv_reg_buf_mr(pd, buf)\nibv_free_buf(buf)",
		       "5:14: 'buf' cannot be passed");
	assert_refused(MR "free(mem)", "5:6: 'mem' cannot be passed");
	assert_refused(MR "twin = ibv_import_mr(pd, mr)\nibv_dereg_mr(twin)\nibv_dereg_mr(mr)",
		       "7:14: 'mr' cannot be passed to ibv_dereg_mr: its twin has destroyed");
	assert_refused(DOMAIN "other = ibv_open_device()\nibv_import_pd(other, pd)",
		       "4:22: 'pd' cannot be passed to ibv_import_pd: its context does not share");
}

static void a_call_that_becomes_illegal_is_skipped(void **state)
{
	assert_string_equal(run_text(MR "ibv_dereg_mr(mr) fail ioctl:9\nibv_dereg_mr(mr)"), "");
	assert_int_equal(execution.steps[4].status, STATUS_OK);
	assert_int_equal(execution.steps[5].status, STATUS_SKIPPED);
}

static void files_as_people_save_them_mean_the_same(void **state)
{
	static const char *const variants[] = {
		"provider rxe\r\nmem = memory(size=8192, type=HEAP)\r\nfree(mem) -> ok\r\n",
		"\xef\xbb\xbfprovider rxe\n\n\n\tmem\t=\tmemory( size = 0x2000 , type = HEAP ) ;  \nfree(mem)->ok",
		"PROVIDER RXE\rmem = Memory(SIZE=8K, Type=heap) # why\rFree(MEM) -> OK // why not\r",
	};

	for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
		char *text;

		parse(variants[i]);
		text = printed(&program);
		assert_string_equal(
			text,
			"provider rxe\nmem = memory(size=8192, type=HEAP)\nfree(mem) -> ok\n");
		free(text);
	}
}

static void limits_are_exact(void **state)
{
	static const char line[] = "memory()\n";
	static char text[MAX_TEXT_BYTES + 2];

	for (size_t i = 0; i < MAX_CALLS; i++)
		memcpy(text + i * strlen(line), line, sizeof(line));
	parse(text);
	assert_int_equal(program.count, MAX_CALLS);
	memcpy(text + strlen(text), line, sizeof(line));
	assert_refused(text, "4097:1: a program may have at most 4096 calls");
	memset(text, '\n', MAX_TEXT_BYTES);
	parse(text);
	text[MAX_TEXT_BYTES] = '\n';
	assert_refused(text, "0:0: a program's text may have at most 1 MiB");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(typing_mistakes_name_the_nearest_word),
		cmocka_unit_test(other_mistakes_give_their_cause),
		cmocka_unit_test(breaches_of_the_contract_give_the_rule),
		cmocka_unit_test(a_call_that_becomes_illegal_is_skipped),
		cmocka_unit_test(files_as_people_save_them_mean_the_same),
		cmocka_unit_test(limits_are_exact),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
