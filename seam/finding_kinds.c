#include "seam/finding_kinds.h"

#include <stdio.h>
#include <string.h>

#define ROW(id, check, impact, text) [FINDING_##id] = { #id, CHECK_##check, IMPACT_##impact, text },
const struct finding_description finding_kinds[FINDING_KIND_COUNT] = { FOR_EACH_FINDING_KIND(ROW) };

enum finding_kind finding_kind_named(const char *id)
{
	enum finding_kind kind = FINDING_KIND_COUNT - 1;

	while (kind && strcmp(finding_kinds[kind].id, id) != 0)
		kind--;
	return kind;
}

void finding_title(char title[static TITLE_BYTES], enum finding_kind kind, const char *subject,
		   const char *function)
{
	const char *text = finding_kinds[kind].text, *gap = strchrnul(text, '%');

	snprintf(title, TITLE_BYTES, "%s: %.*s%s%s in %s", check_name(finding_kinds[kind].check),
		 (int)(gap - text), text, *gap ? subject : "", *gap ? gap + strlen("%s") : "",
		 function);
}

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
		[CHECK_CRASH] = "crash",
		[CHECK_KERNEL] = "kernel",
		[CHECK_COMPLETIONS] = "completions",
	};

	return names[check];
}
