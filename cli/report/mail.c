/* report.txt: a bug report for each cause, in plain text of at most 72 columns but for code. */
#include <stdlib.h>
#include <string.h>

#include "cli/report/report.h"

#define MAIL_COLUMNS 72

/* Takes @text. */
static void paragraph_print(FILE *out, char *text)
{
	print_wrapped(out, "", text, MAIL_COLUMNS);
	fputc('\n', out);
	free(text);
}

static void cause_print(FILE *out, const json_object *cause, const char *version)
{
	const json_object *findings = json_get(cause, "findings"), *first = json_at(findings, 0);

	fputs("Subject: [BUG] ", out);
	print_plain(out, json_text(cause, json_text(cause, "known") ? "summary" : "name"));
	fputs("\n\n", out);
	if (json_text(cause, "known"))
		paragraph_print(out, text_of("%s", json_text(cause, "explanation")));
	paragraph_print(
		out,
		text_of("Found by fuzzing with verbsfuzz, in %s%s. Severity: %s. Confirmed %s.%s",
			json_text(cause, "known") ? "" : "a build with rdma-core ",
			json_text(cause, "versions") ?: version, json_text(cause, "severity"),
			confirmation_of(cause),
			json_flag(first, "reproduces") ?
				"" :
				" It did not happen again when this was written."));
	if (json_text(cause, "reach"))
		paragraph_print(out, text_of("Impact: %s. Reach: %s.", json_text(cause, "impact"),
					     json_text(cause, "reach")));
	fputs("These calls show it. \"fail\" makes the library's nth call of that kind\ninto libc fail. `verbsfuzz repro` turns them into C.\n\n",
	      out);
	print_indented(out, json_text(first, "program"));
	fputs("The report:\n\n", out);
	print_indented(out, json_text(first, "report"));
	if (json_count(findings) > 1)
		fputs("It also shows as:\n\n", out);
	for (size_t i = 1; i < json_count(findings); i++)
		print_indented(out, json_text(json_at(findings, i), "title"));
	if (json_text(cause, "fix"))
		fprintf(out,
			"A suggested fix, which `verbsfuzz patches` writes for git am:\n\n%s\n",
			json_text(cause, "fix"));
}

void write_mail(FILE *out, const json_object *report)
{
	const json_object *causes = json_get(report, "causes");

	if (!json_count(causes))
		fputs("No finding.\n", out);
	for (size_t i = 0; i < json_count(causes); i++) {
		fputs(i ? "========================================================================\n" :
			  "",
		      out);
		cause_print(out, json_at(causes, i), json_text(report, "rdma_core"));
	}
}
