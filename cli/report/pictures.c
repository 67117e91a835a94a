/* A program's objects over time, and a campaign's coverage over time. */
#include <stdlib.h>
#include <string.h>

#include "cli/markup.h"
#include "cli/report/report.h"

/* The timeline has a row for each call, and a lane for each thread and each object. */
#define ROW 22
#define LANE 26
#define HEAD 78
#define MAX_ROWS 60
#define MAX_CHARACTERS 76

#define CHART_WIDTH 900
#define CHART_HEIGHT 200
#define CHART_LEFT 56

static bool gave(const json_object *call, const char *result)
{
	return !strcmp(json_text(call, "result"), result);
}

static int middle_of(long long call)
{
	return HEAD + (int)(call - 1) * ROW + ROW / 2;
}

static bool takes(const json_object *call, long long object)
{
	json_object *used;

	for_each_element(used, json_get(call, "uses"))
		if (json_object_get_int64(used) == object)
			return true;
	return false;
}

static void lane_print(FILE *out, const json_object *trace, size_t rows, const json_object *maker,
		       int x)
{
	long long made = json_number(maker, "call");
	const char *text = json_text(maker, "text");
	const char *variable =
		text[0] == 'T' && text[1] && text[2] == ':' ? text + strlen("T1: ") : text;
	char *name = text_of("%.*s", (int)MIN(strcspn(variable, " "), 12), variable);
	int end = gave(maker, "ok") ? middle_of((long long)rows) + ROW / 2 : middle_of(made);
	bool released = false;

	for (size_t i = made; i < rows && !released; i++) {
		released = json_number(json_at(trace, i), "releases") == made &&
			   gave(json_at(trace, i), "ok");
		end = released ? middle_of((long long)i + 1) : end;
	}
	markup(out,
	       "<g><title>%s: %s</title><text transform=\"translate(%d %d) rotate(-55)\">%s</text>",
	       name, json_text(maker, "makes"), x + 3, HEAD - 5, name);
	markup(out, "<path d=\"M%d %dV%d\" stroke=\"var(--line)\" stroke-dasharray=\"2 3\"/>", x,
	       HEAD, middle_of(made));
	markup(out, "<path d=\"M%d %dV%d\" stroke=\"var(--bar)\" stroke-width=\"4\"/>", x,
	       middle_of(made), end);
	markup(out,
	       "<circle cx=\"%d\" cy=\"%d\" r=\"6\" stroke=\"var(--bar)\" stroke-width=\"2\" fill=\"%s\"/>",
	       x, middle_of(made), gave(maker, "ok") ? "var(--bar)" : "Canvas");
	for (size_t i = made; i < rows; i++)
		if (takes(json_at(trace, i), made) && !gave(json_at(trace, i), "skipped"))
			markup(out,
			       "<circle cx=\"%d\" cy=\"%d\" r=\"3.5\" fill=\"Canvas\" stroke=\"currentColor\"/>",
			       x, middle_of((long long)i + 1));
	if (released)
		markup(out,
		       "<rect x=\"%d\" y=\"%d\" width=\"14\" height=\"8\" fill=\"var(--bar)\"/>",
		       x - 7, end - 4);
	fputs("</g>\n", out);
	free(name);
}

static void row_print(FILE *out, const json_object *call, int x, bool is_bad)
{
	const char *text = json_text(call, "text");
	char *shown =
		text_of("%.*s%s", MAX_CHARACTERS, text, strlen(text) > MAX_CHARACTERS ? "..." : "");

	markup(out, "<text x=\"%d\" y=\"%d\" opacity=\"%s\"><title>%s</title>%s", x,
	       middle_of(json_number(call, "call")) + 4,
	       json_flag(call, "teardown") && !is_bad ? ".55" : "1", text, shown);
	if (!gave(call, "ok") && !gave(call, "unfinished"))
		markup(out, " <tspan fill=\"var(--medium)\">= %s</tspan>",
		       json_text(call, "result"));
	if (is_bad)
		fputs(" <tspan fill=\"var(--high)\" font-weight=\"bold\">&#9664; here</tspan>",
		      out);
	fputs("</text>\n", out);
	free(shown);
}

static int count_threads(const json_object *trace)
{
	long long count = 1;
	json_object *call;

	for_each_element(call, trace)
		count = MAX(count, json_number(call, "thread"));
	return count > 1 ? (int)count : 0;
}

/* A bar for each of its calls, down to the last call that starts before that ends. */
static void thread_print(FILE *out, const json_object *finding, size_t rows, int thread, int x)
{
	markup(out, "<g><title>thread T%d</title><text x=\"%d\" y=\"%d\">T%d</text>", thread, x - 8,
	       HEAD - 5, thread);
	for (size_t i = 0; i < rows; i++) {
		const json_object *call = json_at(json_get(finding, "trace"), i);
		long long end = json_number(call, "until") ?: (long long)i + 1;

		if (json_number(call, "thread") == thread)
			markup(out,
			       "<rect x=\"%d\" y=\"%d\" width=\"10\" height=\"%d\" fill=\"var(--medium)\"/>",
			       x - 5, middle_of((long long)i + 1) - 7,
			       ROW * (int)(MIN(end, (long long)rows) - (long long)i - 1) + 14);
	}
	fputs("</g>\n", out);
}

void timeline_print(FILE *out, const json_object *finding)
{
	const json_object *trace = json_get(finding, "trace");
	long long bad = json_flag(finding, "reproduces") ? json_number(finding, "call") : 0;
	size_t rows = MIN(json_count(trace), (size_t)MAX(MAX_ROWS, bad));
	int threads = count_threads(trace), lanes = threads, x = LANE / 2;

	if (!rows)
		return;
	for (size_t i = 0; i < rows; i++)
		lanes += json_text(json_at(trace, i), "makes") &&
			 !gave(json_at(trace, i), "skipped");
	markup(out,
	       "<div class=\"wide\"><svg role=\"img\" aria-label=\"The objects' lifetimes\" width=\"%d\" height=\"%d\">\n",
	       lanes * LANE + 8 * (MAX_CHARACTERS + 20), HEAD + (int)rows * ROW);
	if (bad)
		markup(out,
		       "<rect y=\"%d\" width=\"100%%\" height=\"%d\" fill=\"var(--high)\" opacity=\".15\"/>\n",
		       middle_of(bad) - ROW / 2, ROW);
	for (int thread = 1; thread <= threads; thread++, x += LANE)
		thread_print(out, finding, rows, thread, x);
	for (size_t i = 0; i < rows; i++) {
		const json_object *call = json_at(trace, i);

		row_print(out, call, (lanes + 1) * LANE, json_number(call, "call") == bad);
		if (json_text(call, "makes") && !gave(call, "skipped")) {
			lane_print(out, trace, rows, call, x);
			x += LANE;
		}
	}
	fputs("</svg></div>\n", out);
}

/* A new run's seconds start from 0 again. Its engine may count edges in another way. */
static double advance(double total, const json_object *progress, size_t index)
{
	long long step = index ? json_number(json_at(progress, index), "seconds") -
					 json_number(json_at(progress, index - 1), "seconds") :
				 0;

	return total + (double)MAX(step, 0);
}

void progress_print(FILE *out, const json_object *progress)
{
	double total = 0, at = 0;
	long long most = 1;
	char command = 'M';

	for (size_t i = 0; i < json_count(progress); i++) {
		total = advance(total, progress, i);
		most = MAX(most, json_number(json_at(progress, i), "coverage"));
	}
	total = MAX(total, 1);
	markup(out,
	       "<svg role=\"img\" aria-label=\"Edges over time\" viewBox=\"0 -12 %d %d\" width=\"100%%\">\n",
	       CHART_LEFT + CHART_WIDTH + 30, CHART_HEIGHT + 40);
	for (int i = 0; i <= 4; i++) {
		int y = CHART_HEIGHT - i * CHART_HEIGHT / 4;

		markup(out,
		       "<path d=\"M%d %dh%d\" stroke=\"var(--line)\"/><text x=\"%d\" y=\"%d\" text-anchor=\"end\">%lld</text>",
		       CHART_LEFT, y, CHART_WIDTH, CHART_LEFT - 8, y + 4, most * i / 4);
		markup(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%g %s</text>\n",
		       CHART_LEFT + i * CHART_WIDTH / 4, CHART_HEIGHT + 20,
		       total * i / 4 /
			       (total > 7200 ? 3600 :
				total > 120  ? 60 :
					       1),
		       total > 7200 ? "h" :
		       total > 120  ? "min" :
				      "s");
	}
	fputs("<path fill=\"none\" stroke=\"var(--bar)\" stroke-width=\"2\" d=\"", out);
	for (size_t i = 0; i < json_count(progress); i++) {
		long long edges = json_number(json_at(progress, i), "coverage");

		at = advance(at, progress, i);
		if (edges > 0)
			fprintf(out, "%c%.1f %.1f", command, CHART_LEFT + at / total * CHART_WIDTH,
				CHART_HEIGHT - (double)edges / (double)most * CHART_HEIGHT);
		command = edges > 0 ? 'L' : 'M';
	}
	fputs("\"/></svg>\n", out);
}
