#include "seam/finding.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "seam/seam.h"

void (*finding_handler)(const struct finding *finding);

const char *check_name(enum check check)
{
	static const char *const names[CHECK_COUNT] = {
		[CHECK_SANITIZER] = "sanitizer",
		[CHECK_ASSERTION] = "assertion",
		[CHECK_HANG] = "hang",
		[CHECK_HEAP] = "heap",
		[CHECK_DESCRIPTORS] = "descriptors",
		[CHECK_MAPPINGS] = "mappings",
		[CHECK_KERNEL_OBJECTS] = "kernel objects",
		[CHECK_PINNED_MEMORY] = "pinned memory",
		[CHECK_FORK] = "fork protection",
		[CHECK_RESULTS] = "results",
		[CHECK_REQUESTS] = "requests",
		[CHECK_KEYS] = "keys",
		[CHECK_LOCKS] = "locks",
	};

	return names[check];
}

const char *severity_name(enum severity severity)
{
	static const char *const names[] = { "note", "low", "medium", "high" };

	return names[severity];
}

const char *leak_text(const struct origin *made)
{
	return seam_call_failed(made->call) ? "leak on an error path" : "leak";
}

void finding_complete(struct finding *finding)
{
	bool is_leak = seam.call.index < 0 && finding->made;

	finding->call = is_leak ? finding->made->call : seam.call.index;
	if (!finding->function && !finding->of_call) {
		finding->function = stack_culprit(&finding->at);
		if (!finding->function && finding->made)
			finding->function = stack_culprit(&finding->made->stack);
	}
	if (!finding->function)
		finding->function = seam.call.name;
	snprintf(finding->title, sizeof(finding->title), "%s: %s in %s", check_name(finding->check),
		 finding->what, finding->function);
}

PRINTF_LIKE(2, 0)
static void assert_through_handler(struct finding *finding, const char *detail, va_list arguments)
{
	vsnprintf(finding->detail, sizeof(finding->detail), detail, arguments);
	stack_capture(&finding->at);
	finding_complete(finding);
	finding_handler(finding);
}

void finding_assert(struct finding *finding, const char *detail, ...)
{
	va_list arguments;

	va_start(arguments, detail);
	assert_through_handler(finding, detail, arguments);
	va_end(arguments);
}

void finding_assert_fatal(struct finding *finding, const char *detail, ...)
{
	va_list arguments;

	finding->fatal = true;
	va_start(arguments, detail);
	assert_through_handler(finding, detail, arguments);
	va_end(arguments);
	abort();
}
