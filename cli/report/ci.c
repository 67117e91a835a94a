/* report.sarif (SARIF 2.1.0) and junit.xml: a result, or a failed test, for each cause. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/markup.h"
#include "cli/report/report.h"

static json_object *put_object(json_object *object, const char *key)
{
	return json_put(object, key, json_object_new_object());
}

/* In SARIF's plain text, brackets make a link and braces a placeholder. */
static void put_message(json_object *object, const char *key, const char *text)
{
	char *plain = calloc(2, strlen(text) + 1), *to = plain;

	if (!plain)
		abort();
	for (; *text; *to++ = *text++)
		if (strchr("[]\\{}", *text))
			*to++ = (char)(strchr("{}", *text) ? *text : '\\');
	json_put_text(put_object(object, key), "text", plain);
	free(plain);
}

static void put_location(json_object *location, const char *file, long line)
{
	json_object *physical = put_object(location, "physicalLocation");
	char *uri = calloc(3, strlen(file) + 1), *to = uri;

	if (!uri)
		abort();
	for (const unsigned char *at = (const unsigned char *)file; *at; at++)
		to += sprintf(to, isalnum(*at) || strchr("/._-", *at) ? "%c" : "%%%02X", *at);
	json_put_text(put_object(physical, "artifactLocation"), "uri", uri);
	json_put_number(put_object(physical, "region"), "startLine", MAX(line, 1));
	free(uri);
}

static void put_stack(json_object *stacks, const char *name, const json_object *frames)
{
	json_object *stack = json_count(frames) ? json_append_object(stacks) : NULL, *list, *frame;

	if (!stack)
		return;
	put_message(stack, "message", name);
	list = json_put_array(stack, "frames");
	for_each_element(frame, frames) {
		json_object *location = put_object(json_append_object(list), "location");
		long line;
		char *file = frame_place(json_object_get_string(frame), &line);

		put_message(location, "message", json_object_get_string(frame));
		if (file)
			put_location(location, file, line);
		free(file);
	}
}

/* It lies in the library if a stack says where, and else in the program. */
static void put_result(json_object *result, const json_object *cause)
{
	static const char *const places[] = { "found", "fault", "made", "released" };
	const json_object *finding = json_at(json_get(cause, "findings"), 0);
	char *program = text_of("%s/program.vf", json_text(finding, "folder"));
	char *text = text_of("%s: %s", json_text(finding, "title"), json_text(cause, "summary"));
	const char *severity = json_text(cause, "severity");
	long line;
	char *file = frame_place(finding_frame(finding), &line);
	json_object *stacks = json_put_array(result, "stacks");

	json_put_text(result, "ruleId", json_text(cause, "name"));
	json_put_text(result, "level",
		      !strcmp(severity, "high")	  ? "error" :
		      !strcmp(severity, "medium") ? "warning" :
						    "note");
	put_message(result, "message", text);
	put_location(json_append_object(json_put_array(result, "locations")), file ?: program,
		     file ? line : json_number(finding, "line"));
	put_location(json_append_object(json_put_array(result, "relatedLocations")), program,
		     json_number(finding, "line"));
	json_put_text(put_object(result, "partialFingerprints"), "cause/v1",
		      json_text(cause, "name"));
	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		put_stack(stacks, places[i], json_get(json_get(finding, places[i]), "stack"));
	free(file);
	free(text);
	free(program);
}

void write_sarif(FILE *out, const json_object *report)
{
	json_object *log = json_object_new_object(), *run, *driver, *rules, *results, *cause;

	json_put_text(log, "version", "2.1.0");
	json_put_text(log, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
	run = json_append_object(json_put_array(log, "runs"));
	driver = put_object(put_object(run, "tool"), "driver");
	json_put_text(driver, "name", "verbsfuzz");
	json_put_text(driver, "version", VERSION);
	rules = json_put_array(driver, "rules");
	results = json_put_array(run, "results");
	for_each_element(cause, json_get(report, "causes")) {
		json_object *rule = json_append_object(rules);

		json_put_text(rule, "id", json_text(cause, "name"));
		put_message(rule, "shortDescription", json_text(cause, "summary"));
		put_message(rule, "fullDescription",
			    json_text(cause, "explanation") ?: json_text(cause, "summary"));
		put_result(json_append_object(results), cause);
	}
	fprintf(out, "%s\n",
		json_object_to_json_string_ext(log, JSON_FLAGS | JSON_C_TO_STRING_PRETTY));
	json_object_put(log);
}

void write_junit(FILE *out, const json_object *report)
{
	int count = (int)json_count(json_get(report, "causes"));
	json_object *cause;

	markup(out,
	       "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"verbsfuzz\" tests=\"%d\" failures=\"%d\" errors=\"0\">\n",
	       MAX(count, 1), count);
	if (!count)
		fputs("<testcase classname=\"verbsfuzz\" name=\"no finding\"/>\n", out);
	for_each_element(cause, json_get(report, "causes")) {
		const json_object *finding = json_at(json_get(cause, "findings"), 0);

		markup(out,
		       "<testcase classname=\"verbsfuzz.%s\" name=\"%s\">\n<failure type=\"%s\" message=\"%s\">%s\n%s/program.vf:\n%s</failure>\n</testcase>\n",
		       json_text(cause, "severity"), json_text(cause, "name"),
		       json_text(finding, "check"), json_text(cause, "summary"),
		       json_text(finding, "report"), json_text(finding, "folder"),
		       json_text(finding, "program"));
	}
	fputs("</testsuite>\n</testsuites>\n", out);
}
