/* Tries each known finding's reproducer, to learn whether the libraries still have its defect. */
#include <fnmatch.h>
#include <stdlib.h>

#include "fuzz/executor/executor.h"
#include "fuzz/known/known.h"

static bool is_probed(const struct verdict *verdict)
{
	return verdict->known == known_probed;
}

static bool has_sanitizer(const char *name)
{
	if (!name)
		return true;
	if (!strcasecmp(name, "undefined"))
		return __has_feature(undefined_behavior_sanitizer);
	if (!strcasecmp(name, "thread"))
		return WITH_TSAN;
	return strcasecmp(name, "memory") ? WITH_ASAN : WITH_MSAN;
}

/* Without ASan such a defect does its damage unseen, and its reproducer seems to be fixed. */
static bool may_need_asan(const struct known *known)
{
	for (size_t i = 0; i < known->title_count; i++)
		if (!fnmatch("sanitizer: heap-*", known->titles[i], 0) ||
		    !fnmatch("sanitizer: \\**", known->titles[i], 0))
			return true;
	return false;
}

struct program *known_program(const struct known *known)
{
	static struct program reproducer;
	struct parse_error error;

	if (program_parse(&reproducer, known->program, strlen(known->program), &error))
		return &reproducer;
	fprintf(stderr, "reproducers/%s/program.vf:%u:%u: %s\n", known->name, error.line,
		error.column, error.message);
	exit(2);
}

static bool fires(struct known *known)
{
	struct program *program = execution.program, *reproducer = known_program(known);
	bool steer = execution.steer;
	enum apart_result result;

	if (program_python_calls(reproducer) && !execution.embedding)
		known->untested = "only the pyverbs target has Python";
	else if (!has_sanitizer(known->sanitizer))
		known->untested = "this build lacks the sanitizer that shows it";
	/* Each child costs it tens of milliseconds, and each data race a restart. */
	else if (WITH_TSAN && !program_has_threads(reproducer))
		known->untested = "TSan's build tries only races";
	if (known->untested)
		return false;

	known_probed = known;
	execution.program = reproducer;
	execution.steer = false;
	result = execute_apart(is_probed);
	execution.program = program;
	execution.steer = steer;
	if (result != APART_FOUND && !WITH_ASAN && may_need_asan(known))
		known->untested = "this build lacks the sanitizer that shows it";
	if (result == APART_SHORT)
		known->untested = "this build lacks its provider, or one of its calls";
	if (result == APART_BROKEN)
		known->untested = "its reproducer ended the process with no verdict";
	return result == APART_FOUND;
}

unsigned int known_activate(void)
{
	for_each_known(known)
		known->untested = NULL;
	return known_activate_if(fires);
}
