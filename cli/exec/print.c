/* The findings of `exec`, as text. */
#include <stdlib.h>
#include <string.h>

#include "cli/exec/exec.h"

static void print_stack(FILE *out, const json_object *finding, const char *key, const char *label)
{
	json_object *frame;

	if (json_get(finding, key))
		fprintf(out, "  %s\n", label);
	for_each_element(frame, json_get(json_get(finding, key), "stack")) {
		fputs("      ", out);
		print_plain(out, json_object_get_string(frame));
		fputc('\n', out);
	}
}

static void print_others(FILE *out, const json_object *others)
{
	json_object *other;

	if (json_count(others))
		fputs("  left with it\n", out);
	for_each_element(other, others) {
		const char *site = json_text(other, "site") ?: "";

		fputs("      ", out);
		print_plain(out, json_text(other, "title"));
		if (strchr(site, ' ')) {
			fputs(", at", out);
			print_plain(out, strrchr(site, ' '));
		}
		if (json_number(other, "count") > 1)
			fprintf(out, "; seen %lld times", json_number(other, "count"));
		fputc('\n', out);
	}
}

static void print_report(FILE *out, const char *report)
{
	char *lines = text_of("%s", report);

	fputs("  the sanitizer's report\n", out);
	for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
		fputs(*line ? "      " : "", out);
		print_plain(out, line);
		fputc('\n', out);
	}
	free(lines);
}

static void print_finding(FILE *out, const json_object *finding)
{
	print_plain(out, json_text(finding, "title"));
	fprintf(out, " [%s]\n  ", json_text(finding, "severity"));
	print_plain(out, json_text(finding, "detail"));
	if (json_number(finding, "count") > 1)
		fprintf(out, "; seen %lld times", json_number(finding, "count"));
	if (json_text(finding, "known"))
		fprintf(out,
			"\n  This is a known defect of the library, not the program's: see `verbsfuzz known %s`.",
			json_text(finding, "known"));
	fputs("\n\n", out);
	print_stack(out, finding, "found", "found");
	print_stack(out, finding, "fault", "fault injected");
	print_stack(out, finding, "made", "made");
	print_stack(out, finding, "released", "released");
	print_others(out, json_get(finding, "also"));
	if (json_text(finding, "report"))
		print_report(out, json_text(finding, "report"));
	if (json_text(finding, "fail"))
		fprintf(out, "  replay with: --fail %s\n", json_text(finding, "fail"));
	fputc('\n', out);
}

/* The worst come first. */
void findings_print(FILE *out, const json_object *summary)
{
	json_object *entry;

	for (enum severity severity = SEVERITY_COUNT; severity--;)
		for_each_element(entry, json_get(summary, "findings"))
			if (!strcmp(json_text(entry, "severity"), severity_names[severity]))
				print_finding(out, entry);
	if (json_count(json_get(summary, "unmodelled")))
		fputs("The fake kernel has no model for, and refused:\n", out);
	for_each_element(entry, json_get(summary, "unmodelled"))
		fprintf(out, "  %4lld  %s\n", json_number(entry, "count"),
			json_text(entry, "request"));
}
