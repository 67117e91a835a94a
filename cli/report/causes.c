/* Reads an output folder, replays its findings, and groups them. */
#include <stdlib.h>
#include <string.h>

#include "cli/campaign/folder.h"
#include "cli/replay/search.h"
#include "cli/report/report.h"

#define SOURCE_LINES 10 /* on each side */

char *frame_place(const char *frame, long *line)
{
	const char *file = frame ? strchr(frame, ' ') : NULL,
		   *colon = file ? strrchr(file, ':') : NULL;

	*line = colon ? strtol(colon + 1, NULL, 10) : 0;
	return *line > 0 ? text_of("%.*s", (int)(colon - file - 1), file + 1) : NULL;
}

const char *finding_frame(const json_object *finding)
{
	static const char *const places[] = { "found", "made", "fault" };
	const char *function = json_text(finding, "function") ?: "", *first = NULL;
	json_object *frame;

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		for_each_element(frame, json_get(json_get(finding, places[i]), "stack")) {
			const char *text = json_object_get_string(frame);

			if (!strncmp(text, function, strlen(function)) &&
			    text[strlen(function)] == ' ')
				return text;
			first = first ?: text;
		}
	}
	return first;
}

/* NULL if it cannot be read. */
static json_object *text_in(char *path)
{
	size_t size;
	char *data = read_program_file(path, &size),
	     *text = data ? text_of("%.*s", (int)size, data) : NULL;
	json_object *value = text ? json_from_path(text) : NULL;

	free(text);
	free(data);
	free(path);
	return value;
}

static json_object *replayed; /* the finding that is being replayed */

/* Some lines around the frame that is to blame, if its file is at hand. */
static void add_source(json_object *finding)
{
	long line, number = 0;
	char *file = frame_place(finding_frame(finding), &line), *text = NULL;
	json_object *source, *lines;
	FILE *stream = NULL;
	size_t capacity = 0;

	for (const char *const *tree = source_trees; file && !stream && *tree; tree++) {
		char *relative = text_of("%s/%s", *tree, file), *path = own_path(relative);

		stream = fopen(path, "re");
		free(path);
		free(relative);
	}
	if (stream) {
		source = json_put(finding, "source", json_object_new_object());
		json_put_text(source, "file", file);
		json_put_number(source, "line", line);
		json_put_number(source, "first_line", MAX(line - SOURCE_LINES, 1));
		lines = json_put_array(source, "lines");
		while (++number <= line + SOURCE_LINES && getline(&text, &capacity, stream) > 0)
			if (number >= line - SOURCE_LINES)
				json_append(lines, json_from_path(text));
		fclose(stream);
	}
	free(text);
	free(file);
}

static void add_reproducer(json_object *finding, const struct input *input)
{
	json_object *request = request_for("repro", input), *reply;

	json_put_text(request, "title", json_text(finding, "title"));
	reply = runner_ask(request);
	json_put_text(finding, "reproducer", json_text(reply, "source"));
	json_put_text(finding, "language", json_text(reply, "language"));
	json_object_put(reply);
}

static void replay(const struct input *input)
{
	json_object *request = request_for("run", input), *reply, *again;

	json_put_flag(request, "trace", true);
	reply = runner_ask(request);
	report_bad_text(input, reply);
	json_put(replayed, "trace", json_object_get(json_get(reply, "trace")));
	json_put_text(replayed, "provider", json_text(reply, "provider"));
	json_put_flag(replayed, "reproduces", false);
	json_object_object_del(replayed, "source");
	for_each_element(again, json_get(reply, "findings")) {
		if (strcmp(json_text(again, "title"), json_text(replayed, "title")) != 0)
			continue;
		/* The program may have been edited, or its cause become known, since it was stored.
		 */
		rate_finding(again, input, false);
		json_object_object_foreach(again, key, value)
			json_put(replayed, key, json_object_get(value));
		json_put_flag(replayed, "reproduces", true);
		add_source(replayed);
		add_reproducer(replayed, input);
	}
	json_object_put(reply);
}

static json_object *named(const json_object *list, const char *key, const char *name)
{
	json_object *entry;

	for_each_element(entry, list)
		if (name && !strcmp(json_text(entry, key), name))
			break;
	return entry;
}

static void take_rating(json_object *cause, const json_object *from)
{
	static const char *const keys[] = { "severity", "reach", "impact", "remote", "needs" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		json_put(cause, keys[i], json_object_get(json_get(from, keys[i])));
}

/* Of its program's device; or the library, if that opens none in C. */
static const char *provider_of(const json_object *finding)
{
	json_object *call;

	for_each_element(call, json_get(finding, "trace")) {
		const char *makes = json_text(call, "makes") ?: "";

		if (strstr(makes, "pyverbs"))
			return "pyverbs";
		if (!strcmp(makes, "context") || !strcmp(makes, "device list"))
			return json_text(finding, "provider");
	}
	return json_count(json_get(finding, "trace")) ? "libdrm" : "unknown";
}

static void describe_known(json_object *cause, const json_object *known)
{
	char *fix = text_of("fixes/%s.diff", json_text(known, "name"));

	json_put_text(cause, "known", json_text(known, "name"));
	json_put_text(cause, "name", json_text(known, "name"));
	json_put_text(cause, "summary", json_text(known, "summary"));
	take_rating(cause, known);
	json_put_text(cause, "confirmed", json_text(known, "confirmed"));
	json_put_text(cause, "explanation", json_text(known, "cause"));
	json_put_text(cause, "versions", json_text(known, "versions"));
	json_put(cause, "fix", text_in(own_path(fix)));
	free(fix);
}

static int rank_of(const json_object *entry)
{
	const char *severity = json_text(entry, "severity");

	return !strcmp(severity, "high") ? 0 : !strcmp(severity, "medium") ? 1 : 2;
}

static void add_finding(json_object *causes, json_object *finding, const json_object *catalogue)
{
	const json_object *known =
		named(json_get(catalogue, "known"), "name", json_text(finding, "known"));
	char *key = known ? text_of("%s", json_text(known, "name")) :
			    text_of("%s %s", json_text(finding, "check") ?: "",
				    finding_frame(finding) ?: json_text(finding, "title"));
	json_object *cause = named(causes, "key", key);

	if (!cause) {
		cause = json_append_object(causes);
		json_put_text(cause, "key", key);
		json_put_text(cause, "name", json_text(finding, "title"));
		json_put_text(cause, "summary", json_text(finding, "detail") ?: "");
		take_rating(cause, finding);
		json_put_text(cause, "provider", provider_of(finding));
		json_put_text(cause, "confirmed", json_text(finding, "backend") ?: "mock");
		json_put_array(cause, "findings");
		if (known)
			describe_known(cause, known);
	}
	if (!known && rank_of(finding) < rank_of(cause))
		take_rating(cause, finding);
	json_append(json_get(cause, "findings"), json_object_get(finding));
	free(key);
}

static int by_severity(const void *left, const void *right)
{
	const json_object *a = *(json_object *const *)left, *b = *(json_object *const *)right;

	return rank_of(a) - rank_of(b)					 ?:
		       !!json_text(a, "known") - !!json_text(b, "known") ?:
		       strcmp(json_text(a, "name"), json_text(b, "name"));
}

static int by_length(const void *left, const void *right)
{
	return (int)json_count(json_get(*(json_object *const *)left, "trace")) -
	       (int)json_count(json_get(*(json_object *const *)right, "trace"));
}

json_object *report_gather(const char *folder, const json_object *only)
{
	json_object *report = json_object_new_object(), *causes = json_put_array(report, "causes");
	json_object *request = request_named("known"), *findings, *catalogue, *entry;
	char *path;

	folder_look(folder);
	findings = folder_findings();
	for_each_element(replayed, findings) {
		if (only && !json_get(only, json_text(replayed, "folder")))
			continue;
		path = text_of("%s", finding_folder(replayed));
		json_put(replayed, "program", text_in(text_of("%s/program.vf", path)));
		inputs_visit(1, &path, replay);
		free(path);
	}
	/* Only now is it clear whether the runner needs Python. */
	json_put_flag(request, "rate", true);
	catalogue = runner_ask(request);
	for_each_element(entry, findings)
		if (!only || json_get(only, json_text(entry, "folder")))
			add_finding(causes, entry, catalogue);
	json_object_array_sort(causes, by_severity);
	for_each_element(entry, causes) {
		json_object_array_sort(json_get(entry, "findings"), by_length);
		json_object_object_del(entry, "key");
	}
	json_put(report, "folder", json_from_path(folder));
	json_put_text(report, "rdma_core", json_text(catalogue, "rdma_core"));
	path = folder_path("progress.jsonl");
	json_put(report, "progress", read_json_lines(path));
	free(path);
	json_object_put(catalogue);
	json_object_put(findings);
	return report;
}
