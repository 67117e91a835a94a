/* index.html, which lists the functions in scope, and under source/ llvm-cov's own pages. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/builds.h"
#include "cli/coverage/coverage.h"
#include "cli/files.h"
#include "cli/markup.h"

static void counts_print(FILE *out, const json_object *counts)
{
	markup(out,
	       "<td class=\"n\">%lld/%lld<td><meter max=\"100\" low=\"70\" high=\"89.99\" optimum=\"100\" value=\"%g\"></meter><td class=\"n\">%g%%<td class=\"n\">%lld/%lld",
	       json_number(counts, "covered_lines"), json_number(counts, "lines"),
	       percentage(counts, "covered_lines", "lines"),
	       percentage(counts, "covered_lines", "lines"),
	       json_number(counts, "covered_branches"), json_number(counts, "branches"));
}

static void link_print(FILE *out, const json_object *function, long long line, const char *text)
{
	fputs("<a href=\"source/coverage", out);
	for (const unsigned char *at = (const unsigned char *)json_text(function, "path"); *at;
	     at++)
		fprintf(out, isalnum(*at) || strchr("/._-", *at) ? "%c" : "%%%02X", *at);
	markup(out, ".html#L%lld\">%s</a> ", line, text);
}

static void library_print(FILE *out, const json_object *library)
{
	json_object *function, *point;

	markup(out,
	       "<h2 id=\"%s\">%s</h2><table><tr><th>Function<th>File<th class=\"n\">Lines<th><th><th class=\"n\">Branches<th>Never failed\n",
	       json_text(library, "name"), json_text(library, "name"));
	for_each_element(function, json_get(library, "functions")) {
		fputs("<tr><td>", out);
		link_print(out, function, json_number(function, "line"),
			   json_text(function, "name"));
		markup(out, "<td class=\"dim\">%s", basename(json_text(function, "file")));
		counts_print(out, function);
		fputs("<td>", out);
		for_each_element(point, json_get(function, "never_failed"))
			link_print(out, function, json_number(point, "line"),
				   json_text(point, "call"));
		fputc('\n', out);
	}
	fputs("</table>\n", out);
}

void coverage_write_pages(const json_object *result, char *runner, char *profile,
			  const char *folder)
{
	char *source = text_of("%s/source", folder), *path = text_of("%s/index.html", folder);
	json_object *library;
	FILE *out;

	make_parents_and(source);
	fclose(run_tool((char *[]){ "llvm-cov", "show", "--format=html", "--show-branches=count",
				    "--show-instantiations=false", "--output-dir", source,
				    "--instr-profile", profile, runner, NULL }));
	out = fopen(path, "we");
	if (!out)
		die(EXIT_UNAVAILABLE, "cannot write %s: %m", path);
	page_begin(out, "verbsfuzz coverage");
	markup(out,
	       "<h1>verbsfuzz coverage</h1><p class=\"dim\">%lld programs in %lld runs. %lld of %lld fault points never failed.</p>\n"
	       "<table><tr><th>Library<th class=\"n\">Lines<th><th><th class=\"n\">Branches\n",
	       json_number(result, "programs"), json_number(result, "runs"),
	       json_number(result, "never_failed"), json_number(result, "fault_points"));
	for_each_element(library, json_get(result, "libraries")) {
		markup(out, "<tr><td><a href=\"#%s\">%s</a>", json_text(library, "name"),
		       json_text(library, "name"));
		counts_print(out, library);
	}
	fputs("</table>\n", out);
	for_each_element(library, json_get(result, "libraries"))
		library_print(out, library);
	fputs("</body></html>\n", out);
	if (ferror(out) || fclose(out))
		die(EXIT_UNAVAILABLE, "cannot write %s: %m", path);
	free(path);
	free(source);
}
