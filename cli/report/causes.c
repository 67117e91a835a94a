/* Reads an output folder, replays its findings, and groups them. */
#include <stdlib.h>
#include <string.h>

#include "cli/campaign/folder.h"
#include "cli/replay/runner.h"
#include "cli/report/report.h"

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

static void replay(const struct input *input)
{
	json_object *request = request_for("run", input), *reply, *again;

	json_put_flag(request, "trace", true);
	reply = runner_ask(request);
	report_bad_text(input, reply);
	json_put(replayed, "trace", json_object_get(json_get(reply, "trace")));
	json_put_flag(replayed, "reproduces", false);
	for_each_element(again, json_get(reply, "findings")) {
		if (strcmp(json_text(again, "title"), json_text(replayed, "title")) != 0)
			continue;
		/* The program may have been edited, or its cause become known, since it was stored.
		 */
		json_object_object_foreach(again, key, value)
			json_put(replayed, key, json_object_get(value));
		json_put_flag(replayed, "reproduces", true);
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

static void describe_known(json_object *cause, const json_object *known)
{
	char *fix = text_of("fixes/%s.diff", json_text(known, "name"));

	json_put_text(cause, "known", json_text(known, "name"));
	json_put_text(cause, "name", json_text(known, "name"));
	json_put_text(cause, "summary", json_text(known, "summary"));
	json_put_text(cause, "severity", json_text(known, "severity"));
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
		json_put_text(cause, "severity", "low");
		json_put_text(cause, "confirmed", json_text(finding, "backend") ?: "mock");
		json_put_array(cause, "findings");
		if (known)
			describe_known(cause, known);
	}
	if (!known && rank_of(finding) < rank_of(cause))
		json_put_text(cause, "severity", rank_of(finding) ? "medium" : "high");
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
	json_object *findings, *catalogue, *entry;
	char *path;

	folder_look(folder);
	findings = folder_findings();
	catalogue = runner_ask_for("known");
	for_each_element(replayed, findings) {
		if (only && !json_get(only, json_text(replayed, "folder")))
			continue;
		path = text_of("%s", finding_folder(replayed));
		json_put(replayed, "program", text_in(text_of("%s/program.vf", path)));
		inputs_visit(1, &path, replay);
		add_finding(causes, replayed, catalogue);
		free(path);
	}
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
