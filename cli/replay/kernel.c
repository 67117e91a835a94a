/* Reads a kernel's log for its reports of bugs. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "cli/replay/backend.h"

#define KERNEL_ADDRESS "RIP: 0010:"
#define OUR_PROCESS "runner-"
#define WORD(text) "?(*[!A-Za-z_])" text "*"

/* A *report* starts at a line that matches one of these. The first row that it matches decides. */
static const struct marker {
	const char *pattern, *what;
	const char
		*owner; /* what comes before the name of the process; NULL if a device is named */
} markers[] = {
	{ "*Attempted to kill init*", NULL, "Comm: " }, /* the guest's runner has ended */
	{ WORD("BUG: KASAN:"), "KASAN report", "Comm: " },
	{ WORD("UBSAN:"), "UBSAN report", "Comm: " },
	{ "*soft lockup*", "stall", "Comm: " },
	{ "*task * blocked* for more than*", "stall", "task " },
	{ "*detected stall*", "stall", "Comm: " },
	{ WORD("BUG: "), "crash", "Comm: " },
	{ "*kernel BUG at*", "crash", "Comm: " },
	{ WORD("BUG "), "slab corruption", "Comm: " },
	{ WORD("Oops:"), "crash", "Comm: " },
	{ "*general protection fault*", "crash", "Comm: " },
	{ WORD("WARNING: "), "warning", "Comm: " },
	{ "*Kernel panic*", "panic", "Comm: " },
	{ "*DMAR:*Request device*fault addr*", "IOMMU fault" },
	{ "*AMD-Vi:*IO_PAGE_FAULT*", "IOMMU fault" },
	{ "*NVRM: Xid *", "GPU fault", "name=" },
};

static const char *next_line(const char *line)
{
	line = strchrnul(line, '\n');
	return line + !!*line;
}

static const struct marker *marker_of(const char *line)
{
	char *text = text_of("%.*s", (int)strcspn(line, "\n"), line);
	const struct marker *marker = markers;

	while (marker < markers + ARRAY_SIZE(markers) &&
	       fnmatch(marker->pattern, text, FNM_EXTMATCH))
		marker++;
	free(text);
	return marker < markers + ARRAY_SIZE(markers) ? marker : NULL;
}

/* It lasts until the next one starts. An oops goes on from the line that announces it. */
static const char *end_of_report(const char *start)
{
	const char *line = next_line(start);

	for (; *line && !memmem(start, line - start, "end trace", strlen("end trace"));
	     line = next_line(line)) {
		const struct marker *marker = marker_of(line);

		if (marker && (!strstr(marker->pattern, "Oops") ||
			       memmem(start, line - start, "Comm: ", strlen("Comm: "))))
			break;
	}
	return line;
}

static bool is_ours(const struct marker *marker, const char *report, const json_object *host)
{
	const char *address = json_text(host, "bus_address") ?: "", *name;

	/* Older kernels leave out the PCI domain. */
	if (!marker->owner)
		return strchr(address, ':') &&
		       memmem(report, strcspn(report, "\n"), strchr(address, ':') + 1,
			      strlen(strchr(address, ':') + 1));
	name = strstr(report, marker->owner);
	return name && !strncmp(name + strlen(marker->owner), OUR_PROCESS, strlen(OUR_PROCESS));
}

/* The name before the "+0x" on @line; NULL if it has none. The caller frees it. */
static char *function_on(const char *line)
{
	const char *end = memmem(line, strcspn(line, "\n"), "+0x", 3), *start = end;

	while (start && start > line && !strchr(" :", start[-1]))
		start--;
	return end ? text_of("%.*s", (int)MIN(end - start, 100), start) : NULL;
}

/* These only report what their caller has done. */
static bool is_reporter(const char *function)
{
	return !fnmatch("@(refcount_*|__list_*_valid*|debug_print_object|debug_check_*|"
			"__warn*|report_bug|handle_bug|?(asm_)exc_invalid_op)",
			function, FNM_EXTMATCH);
}

/* A frame that starts with '?' is a stale one. */
static char *first_caller(const char *trace)
{
	for (const char *line = trace; line && *line; line = next_line(line)) {
		char *function =
			memmem(line, strcspn(line, "\n"), "? ", 2) ? NULL : function_on(line);

		if (function && !is_reporter(function))
			return function;
		free(function);
	}
	return NULL;
}

/* Where it happened, going by the registers or else by the first line. The caller frees it. */
static char *function_in(const struct marker *marker, const char *report)
{
	const char *registers =
		strstr(marker->pattern, "KASAN") ? NULL : strstr(report, KERNEL_ADDRESS);
	char *function = function_on(registers ?: report), *caller;

	caller = function && is_reporter(function) ? first_caller(strstr(report, "Call Trace:")) :
						     NULL;
	if (caller)
		free(function);
	return caller ?: function ?: text_of("the kernel");
}

/* @evidence is the report and all that follows it. */
static json_object *add_report(json_object *reply, const struct marker *marker, const char *report,
			       const char *evidence)
{
	char *function = function_in(marker, report),
	     *detail = text_of("%.*s", (int)strcspn(report, "\r\n"), report);
	json_object *finding = json_add_finding(reply, FINDING_KERNEL_REPORT, marker->what,
						function, detail, evidence);

	free(function);
	free(detail);
	return finding;
}

json_object *kernel_judge(json_object *reply, const char *log, const json_object *host)
{
	json_object *finding = NULL;

	for (const char *line = log; *line && !finding; line = next_line(line)) {
		const struct marker *marker = marker_of(line);
		char *report;

		if (!marker)
			continue;
		if (!marker->what)
			break;
		report = text_of("%.*s", (int)(end_of_report(line) - line), line);
		if (!host || is_ours(marker, report, host))
			finding = add_report(reply, marker, report, line);
		free(report);
	}
	return finding;
}

bool kernel_may_be_to_blame(const json_object *finding)
{
	const char *check = json_text(finding, "check") ?: "";

	return !strcmp(check, "kernel") || !strcmp(check, "keys");
}
