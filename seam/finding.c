#include "seam/finding.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "seam/frame.h"

void (*finding_handler)(const struct finding *finding);

void finding_complete(struct finding *finding)
{
	bool is_leak = current->index < 0 && finding->made;

	finding->call = is_leak ? finding->made->call : current->index;
	if (!finding->function && !finding->of_call) {
		finding->function = stack_culprit(&finding->at);
		if (!finding->function && finding->made)
			finding->function = stack_culprit(&finding->made->stack);
	}
	if (!finding->function)
		finding->function = current->name;
	finding->check = finding_kinds[finding->kind].check;
	finding->impact = finding_kinds[finding->kind].impact;
	finding_title(finding->title, finding->kind, finding->subject, finding->function);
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

void finding_assert_unless_known(struct finding *finding, const char *detail, ...)
{
	va_list arguments;

	finding->fatal = finding->passable = true;
	va_start(arguments, detail);
	assert_through_handler(finding, detail, arguments);
	va_end(arguments);
}
