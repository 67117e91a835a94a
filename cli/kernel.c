/* Reads a kernel's log for its reports of bugs. */
#include <stdlib.h>
#include <string.h>

#include "cli/backend.h"

#define KERNEL_ADDRESS "RIP: 0010:"

/* The first row that a line holds decides. */
static const struct {
	const char *marker, *what;
} reports[] = {
	{ "Attempted to kill init", NULL }, /* the guest's runner has ended */
	{ "BUG: KASAN:", "KASAN report" },
	{ "UBSAN:", "UBSAN report" },
	{ "soft lockup", "stall" },
	{ "blocked for more than", "stall" },
	{ "detected stall", "stall" },
	{ "BUG: ", "crash" },
	{ "kernel BUG at", "crash" },
	{ "BUG ", "slab corruption" },
	{ "general protection fault", "crash" },
	{ "Oops:", "crash" },
	{ "WARNING: ", "warning" },
	{ "Kernel panic", "panic" },
};

/* Where it happened, going by the registers or else by "in FUNCTION+0x". The caller frees it. */
static char *function_in(const char *report)
{
	const char *start = strstr(report, KERNEL_ADDRESS), *end = strstr(report, "+0x");

	if (start && !strstr(report, "KASAN: ")) {
		start += strlen(KERNEL_ADDRESS);
		return text_of("%.*s", (int)MIN(strcspn(start, "+\r\n"), 100), start);
	}
	if (!end || end > strchrnul(report, '\n'))
		return text_of("the kernel");
	for (start = end; start > report && start[-1] != ' ';)
		start--;
	return text_of("%.*s", (int)MIN(end - start, 100), start);
}

static json_object *add_report(json_object *reply, const char *what, const char *report)
{
	char *function = function_in(report),
	     *detail = text_of("%.*s", (int)strcspn(report, "\r\n"), report);
	json_object *finding = json_add_finding(reply, "kernel", what, function, detail, report);

	free(function);
	free(detail);
	return finding;
}

json_object *kernel_judge(json_object *reply, const char *log)
{
	for (const char *line = log, *end; *line; line = end + !!*end) {
		end = strchrnul(line, '\n');
		for (size_t i = 0; i < ARRAY_SIZE(reports); i++)
			if (memmem(line, end - line, reports[i].marker, strlen(reports[i].marker)))
				return reports[i].what ? add_report(reply, reports[i].what, line) :
							 NULL;
	}
	return NULL;
}

bool kernel_may_be_to_blame(const json_object *finding)
{
	const char *check = json_text(finding, "check") ?: "";

	return !strcmp(check, "kernel") || !strcmp(check, "keys");
}
