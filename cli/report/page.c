/* report.html */
#include <stdlib.h>
#include <string.h>

#include "cli/markup.h"
#include "cli/report/report.h"

const char *confirmation_of(const json_object *cause)
{
	const char *backends = json_text(cause, "confirmed");

	if (strstr(backends, "real"))
		return "on hardware";
	return strstr(backends, "vm") ? "on a real kernel in QEMU, and on the fake one" :
					"on the fake kernel only";
}

/* @marked is a line's number. With none, the lines are those of a diff. */
static void listing_print(FILE *out, const char *text, long long marked)
{
	fputs("<pre>", out);
	for (long long number = 1; text && *text; number++) {
		size_t length = strcspn(text, "\n");
		char *line = text_of("%.*s", (int)length, text);
		const char *tag = marked >= 0  ? (number == marked ? "mark" : NULL) :
				  *line == '+' ? "ins" :
				  *line == '-' ? "del" :
						 NULL;

		if (tag)
			markup(out, "<%s>%s</%s>\n", tag, line, tag);
		else
			markup(out, "%s\n", line);
		text += length + !!text[length];
		free(line);
	}
	fputs("</pre>\n", out);
}

static void stacks_print(FILE *out, const json_object *finding)
{
	static const char *const places[][2] = { { "found", "found" },
						 { "fault", "fault injected" },
						 { "last_fault", "last fault injected" },
						 { "made", "made" },
						 { "released", "released" } };
	bool any = false;
	json_object *frame;

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const json_object *place = json_get(finding, places[i][0]);

		if (!json_count(json_get(place, "stack")))
			continue;
		markup(out,
		       any ? "%s in call %lld, %s\n" : "<h3>Stacks</h3><pre>%s in call %lld, %s\n",
		       places[i][1], json_number(place, "call"), json_text(place, "op"));
		for_each_element(frame, json_get(place, "stack"))
			markup(out, "    %s\n", json_object_get_string(frame));
		any = true;
	}
	fputs(any ? "</pre>\n" : "", out);
}

static void source_print(FILE *out, const json_object *source)
{
	long long number = json_number(source, "first_line");
	json_object *line;

	if (!source)
		return;
	markup(out,
	       "<h3>Source</h3><p class=\"dim\"><code>%s:%lld</code></p><pre class=\"source\">",
	       json_text(source, "file"), json_number(source, "line"));
	for_each_element(line, json_get(source, "lines")) {
		markup(out,
		       number == json_number(source, "line") ? "<mark><i>%lld</i>%s</mark>" :
							       "<i>%lld</i>%s",
		       number, json_object_get_string(line));
		number++;
	}
	fputs("</pre>\n", out);
}

static void finding_print(FILE *out, const json_object *finding)
{
	markup(out, "<p><code>%s</code><br>%s</p>\n", json_text(finding, "title"),
	       json_text(finding, "detail"));
	if (!json_flag(finding, "reproduces"))
		fputs("<p><b>Its program does not give it on this build.</b> The stacks are the stored ones.</p>\n",
		      out);
	markup(out, "<h3>Program</h3><p class=\"dim\"><code>%s</code></p>",
	       json_text(finding, "folder"));
	listing_print(out, json_text(finding, "program"),
		      json_flag(finding, "reproduces") ? json_number(finding, "line") : 0);
	fputs(json_count(json_get(finding, "trace")) ? "<h3>Timeline</h3>" : "", out);
	timeline_print(out, finding);
	source_print(out, json_get(finding, "source"));
	stacks_print(out, finding);
	if (json_text(finding, "reproducer"))
		markup(out, "<details><summary>Reproducer in %s</summary><pre>%s</pre></details>\n",
		       strcmp(json_text(finding, "language"), "c") ? "Python" : "C",
		       json_text(finding, "reproducer"));
}

/* A finding that was stored by an earlier release, and does not replay, has none. */
static void rating_print(FILE *out, const json_object *cause)
{
	json_object *need;

	if (!json_text(cause, "reach"))
		return;
	markup(out, "<p>Impact: <b>%s</b>; %s remote peer has a part. Reach: <b>%s</b>.",
	       json_text(cause, "impact"), json_flag(cause, "remote") ? "a" : "no",
	       json_text(cause, "reach"));
	for_each_element(need, json_get(cause, "needs"))
		markup(out, " It needs %s.", json_object_get_string(need));
	fputs("</p>\n", out);
}

static void cause_print(FILE *out, const json_object *cause, int number)
{
	const json_object *findings = json_get(cause, "findings");

	markup(out, "<section id=\"cause-%d\"", number);
	filters_mark(out, cause);
	markup(out, "><h2><span class=\"badge %s\">%s</span> %s</h2>\n",
	       json_text(cause, "severity"), json_text(cause, "severity"),
	       json_text(cause, "name"));
	if (json_text(cause, "known"))
		markup(out, "<p><b>%s</b> %s</p><p class=\"dim\">Seen in %s. ",
		       json_text(cause, "summary"), json_text(cause, "explanation"),
		       json_text(cause, "versions"));
	else
		fputs("<p class=\"dim\">New: no known finding explains it. ", out);
	markup(out, "Confirmed %s.</p>\n", confirmation_of(cause));
	rating_print(out, cause);
	finding_print(out, json_at(findings, 0));
	if (json_text(cause, "fix")) {
		fputs("<h3>Suggested fix</h3>", out);
		listing_print(out, json_text(cause, "fix"), -1);
	}
	for (size_t i = 1; i < json_count(findings); i++) {
		markup(out, "<details><summary>Also as: %s</summary>\n",
		       json_text(json_at(findings, i), "title"));
		finding_print(out, json_at(findings, i));
		fputs("</details>\n", out);
	}
	fputs("</section>\n", out);
}

static void table_print(FILE *out, const json_object *causes)
{
	long long count = (long long)json_count(causes), fresh = 0;
	json_object *cause;
	int number = 0;

	for_each_element(cause, causes)
		fresh += !json_text(cause, "known");
	markup(out, "<h2>%lld cause%s</h2><p class=\"dim\">%lld new, %lld known</p>\n", count,
	       plural(count), fresh, count - fresh);
	filters_print(out, causes);
	fputs("<table><tr><th>Severity<th>Cause<th>Impact<th>Reach<th>Confirmed<th class=\"n\">Titles\n",
	      out);
	for_each_element(cause, causes) {
		fputs("<tr", out);
		filters_mark(out, cause);
		markup(out,
		       "><td><span class=\"badge %s\">%s</span><td>%s<a href=\"#cause-%d\">%s</a><br><span class=\"dim\">%s</span><td class=\"word\">%s<td class=\"word\">%s<td class=\"word\">%s<td class=\"n\">%d\n",
		       json_text(cause, "severity"), json_text(cause, "severity"),
		       json_text(cause, "known") ? "" : "New: ", ++number, json_text(cause, "name"),
		       json_text(cause, "summary"), json_text(cause, "impact"),
		       json_text(cause, "reach"), json_text(cause, "confirmed"),
		       (int)json_count(json_get(cause, "findings")));
	}
	fputs("</table>\n", out);
}

void write_page(FILE *out, const json_object *report)
{
	const json_object *causes = json_get(report, "causes");
	size_t count = json_count(causes);
	json_object *cause;
	int number = 0;

	page_begin(out, "verbsfuzz report");
	markup(out,
	       "<h1>verbsfuzz report</h1><p class=\"dim\"><code>%s</code>, replayed on rdma-core %s</p>\n",
	       json_text(report, "folder"), json_text(report, "rdma_core"));
	if (count)
		table_print(out, causes);
	else
		fputs("<h2>No finding</h2>\n", out);
	if (json_count(json_get(report, "progress"))) {
		fputs("<h2>Edges covered over time</h2>\n", out);
		progress_print(out, json_get(report, "progress"));
	}
	if (count)
		fputs("<p class=\"dim\">In a timeline, each object has a lane. A disc is where it is made (hollow if that fails), a ring is a use, and a bar is its release. Faint calls are the teardown's. With threads, each has a lane too, in which a call's bar lasts while it is in flight.</p>\n",
		      out);
	for_each_element(cause, causes)
		cause_print(out, cause, ++number);
	fputs("</body></html>\n", out);
}
