#include "tests/unit/support.h"

#include "fuzz/known/known.h"
#include "mock/backend.h"

struct program program;
bool wrong;

static scene_function *playing;

static void run_scene(struct step *step)
{
	playing(step);
}

OP(scene, .number = 990, .convention = RETURNS_ERRNO, .run = run_scene,
   .arguments = { OBJECT("pd", PD, USE_OPTIONAL), OBJECT("mem", MEMORY, USE_OPTIONAL),
		  OBJECT("fd", DMABUF, USE_OPTIONAL), OBJECT("mr", MR, USE_OPTIONAL),
		  OBJECT("qp", QP, USE_OPTIONAL), OBJECT("rbo", RADEON_BO, USE_OPTIONAL) });
OP(scene_destroys, .number = 991, .convention = RETURNS_ERRNO, .run = run_scene,
   .arguments = { OBJECT("pd", PD, USE_ENDS) });
OP(scene_makes, .number = 992, .makes = KIND_PD, .convention = RETURNS_NULL_AND_ERRNO,
   .run = run_scene, .arguments = { OBJECT("ctx", CONTEXT, 0) });
OP(scene_exports, .number = 993, .makes = KIND_DMABUF, .convention = RETURNS_FD, .run = run_scene,
   .arguments = { OBJECT("fd", DMABUF, 0) });
OP(scene_returns_null, .number = 994, .convention = RETURNS_NULL, .run = run_scene);

void parse(const char *text)
{
	struct parse_error error;

	if (!program_parse(&program, text, strlen(text), &error))
		fail_msg("%s\n%u:%u: %s", text, error.line, error.column, error.message);
}

static void use_mock(void)
{
	known_load();
	execution.backend = &mock_backend;
	execution.program = &program;
}

void run_parsed(void)
{
	use_mock();
	crashes_catch();
	execute();
}

const char *run_text(const char *text)
{
	parse(text);
	run_parsed();
	for (size_t i = execution.verdict_count; i--;)
		if (execution.verdicts[i].finding.impact != IMPACT_NONE)
			return execution.verdicts[i].finding.title;
	return "";
}

const char *play(scene_function *scene, const char *text)
{
	playing = scene;
	return run_text(text);
}

enum apart_result play_apart(scene_function *scene, const char *text, verdict_test *test)
{
	playing = scene;
	parse(text);
	use_mock();
	return execute_apart(test);
}

void assert_only_wrong_fires(scene_function *scene, const char *text, const char *title)
{
	wrong = true;
	assert_string_equal(play(scene, text), title);
	wrong = false;
	assert_string_equal(play(scene, text), "");
	assert_true(execution.checked_for_leaks);
}

char *printed(const struct program *which)
{
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);

	program_print(stream, which);
	fclose(stream);
	return text;
}
