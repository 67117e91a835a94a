/* A test for each row of the table of finding kinds, so that a new row fails until it has a scene.
 */
#include <limits.h>
#include <stdlib.h>

#include "tests/unit/findings/scenes.h"

static const struct scene *const families[] = {
	crash_scenes, descriptor_scenes, lock_scenes,	memory_scenes,	object_scenes,
	page_scenes,  request_scenes,	 result_scenes, traffic_scenes, flight_scenes,
};

static const struct scene *expected;

static bool is_expected(const struct verdict *verdict)
{
	return verdict->finding.kind == expected->kind &&
	       !strcmp(verdict->finding.function, expected->culprit);
}

static void assert_fires(const struct scene *scene)
{
	wrong = true;
	expected = scene;
	if (scene->apart) {
		assert_int_equal(play_apart(scene->function, scene->text, is_expected),
				 APART_FOUND);
		return;
	}
	play(scene->function, scene->text);
	for (size_t i = 0; i < execution.verdict_count; i++)
		if (!is_expected(&execution.verdicts[i]))
			fail_msg("the wrong scene gives \"%s\"",
				 execution.verdicts[i].finding.title);
	assert_int_equal(execution.verdict_count, 1);
}

static void assert_quiet(const struct scene *scene)
{
	wrong = false;
	play(scene->function, scene->quiet_text ?: scene->text);
	/* An older release lacks some calls. */
	if (execution.shortfalls[SHORT_OF_CALL]) {
		print_message("%s\n", execution.shortfalls[SHORT_OF_CALL]);
		skip();
	}
	if (execution.verdict_count)
		fail_msg("the right scene gives \"%s\"", execution.verdicts[0].finding.title);
	for (size_t i = 0; i < execution.own_calls; i++)
		assert_int_not_equal(execution.steps[i].status, STATUS_SKIPPED);
	assert_true(execution.checked_for_leaks);
}

static void assert_script_has_title(const struct scripted *row)
{
	char path[PATH_MAX], title[TITLE_BYTES], *line = NULL;
	bool found = false;
	size_t capacity = 0;
	FILE *script;

	finding_title(title, row->kind, row->subject, row->culprit);
	snprintf(path, sizeof(path), TESTS_FOLDER "/%s", row->script);
	script = fopen(path, "re");
	assert_non_null(script);
	while (!found && getline(&line, &capacity, script) > 0)
		found = strstr(line, title);
	free(line);
	fclose(script);
	if (!found)
		fail_msg("%s does not look for \"%s\"", row->script, title);
}

static void check_kind(void **state)
{
	enum finding_kind kind = (const struct finding_description *)*state - finding_kinds;
	bool tested = false;

	for (size_t i = 0; i < ARRAY_SIZE(families); i++) {
		for (const struct scene *scene = families[i]; scene->kind; scene++) {
			if (scene->kind != kind)
				continue;
			assert_quiet(scene);
			assert_fires(scene);
			tested = true;
		}
	}
	for (const struct scripted *row = scripted_kinds; row->kind; row++) {
		if (row->kind != kind)
			continue;
		assert_script_has_title(row);
		tested = true;
	}
	if (!tested)
		fail_msg("this kind has no scene: add one in tests/unit/findings/");
}

int main(void)
{
	struct CMUnitTest tests[FINDING_KIND_COUNT - 1];

	for (size_t kind = FINDING_NONE + 1; kind < FINDING_KIND_COUNT; kind++)
		tests[kind - 1] =
			(struct CMUnitTest){ finding_kinds[kind].id, check_kind,
					     .initial_state = (void *)&finding_kinds[kind] };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
