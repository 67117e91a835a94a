/* report.sarif: a result for each cause, in SARIF 2.1.0 as GitHub's code scanning reads it. */
#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report/report.h"

#define RDMA_CORE_BASE "%SRCROOT%"
#define LIBDRM_BASE "LIBDRM"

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

/* Stacks name rdma-core's headers by the place where its build publishes them. */
static char *place_in_tree(const char *file)
{
	const char *name = basename(file);

	if (fnmatch("infiniband/*", file, 0))
		return text_of("%s", file);
	if (fnmatch("*dv.h", name, 0))
		return text_of("libibverbs/%s", name);
	return text_of("providers/%.*s/%s", (int)(strlen(name) - strlen("dv.h")), name, name);
}

/* The whole of @line. @base names the tree that @file is relative to, or is NULL. */
static void put_location(json_object *location, const char *base, const char *file, long line)
{
	json_object *physical = put_object(location, "physicalLocation"),
		    *artifact = put_object(physical, "artifactLocation"),
		    *region = put_object(physical, "region");
	char *uri = calloc(3, strlen(file) + 1), *to = uri;

	if (!uri)
		abort();
	for (const unsigned char *at = (const unsigned char *)file; *at; at++)
		to += sprintf(to, isalnum(*at) || strchr("/._-", *at) ? "%c" : "%%%02X", *at);
	json_put_text(artifact, "uri", uri);
	if (base)
		json_put_text(artifact, "uriBaseId", base);
	json_put_number(region, "startLine", MAX(line, 1));
	json_put_number(region, "startColumn", 1);
	json_put_number(region, "endLine", MAX(line, 1) + 1);
	json_put_number(region, "endColumn", 1);
	free(uri);
}

/* False if @frame names no line. */
static bool put_frame_location(json_object *location, const char *frame)
{
	long line;
	char *file = frame_place(frame, &line), *path;
	bool of_libdrm;

	if (!file)
		return false;
	of_libdrm = !fnmatch("@(xf86drm*|libdrm*|util_*.h|amdgpu/*|radeon/*)", file, FNM_EXTMATCH);
	path = place_in_tree(file);
	put_location(location, of_libdrm ? LIBDRM_BASE : RDMA_CORE_BASE, path, line);
	free(path);
	free(file);
	return true;
}

/* GitHub shows a code flow, which runs from the outermost frame inwards, and no "stacks". */
static void put_stack(json_object *result, const char *name, const json_object *frames)
{
	json_object *stack, *list, *steps = json_object_new_array(), *flow, *frame;

	stack = json_append_object(json_get(result, "stacks"));
	put_message(stack, "message", name);
	list = json_put_array(stack, "frames");
	for_each_element(frame, frames) {
		json_object *location = put_object(json_append_object(list), "location");

		put_message(location, "message", json_object_get_string(frame));
		put_frame_location(location, json_object_get_string(frame));
	}
	for (size_t i = json_count(list); i--;) {
		json_object *location = json_get(json_at(list, i), "location");

		if (json_get(location, "physicalLocation"))
			json_put(json_append_object(steps), "location", json_object_get(location));
	}
	if (json_count(steps)) {
		flow = json_append_object(json_get(result, "codeFlows"));
		put_message(flow, "message", name);
		json_put(json_append_object(json_put_array(flow, "threadFlows")), "locations",
			 json_object_get(steps));
	}
	json_object_put(steps);
}

/* An alert keeps its identity for as long as its cause does, wherever its line moves. */
static void put_fingerprints(json_object *result, const char *name)
{
	json_object *fingerprints = put_object(result, "partialFingerprints");
	char *hash = text_of("%016" PRIx64 ":1", hash_bytes(name, strlen(name)));

	json_put_text(fingerprints, "cause/v1", name);
	json_put_text(fingerprints, "primaryLocationLineHash", hash);
	free(hash);
}

/* GitHub shows a related location only if the message links to it. */
static void put_program(json_object *result, const char *path, long line)
{
	json_object *related = json_append_object(json_put_array(result, "relatedLocations")),
		    *message = json_get(result, "message");
	char *text = text_of("%s See [the program](1).", json_text(message, "text"));

	json_put_number(related, "id", 1);
	put_message(related, "message", "the program");
	put_location(related, NULL, path, line);
	json_put_text(message, "text", text);
	free(text);
}

/* It lies in the library if a stack says where, and else in the program. */
static void put_result(json_object *result, const json_object *cause)
{
	static const char *const places[] = { "found", "fault", "made", "released" };
	const json_object *finding = json_at(json_get(cause, "findings"), 0);
	char *program = text_of("%s/program.vf", json_text(finding, "folder"));
	char *text = text_of("%s: %s", json_text(finding, "title"), json_text(cause, "summary"));
	json_object *location = json_append_object(json_put_array(result, "locations"));
	const char *severity = json_text(cause, "severity");

	json_put_text(result, "ruleId", json_text(cause, "name"));
	json_put_text(result, "level",
		      !strcmp(severity, "high")	  ? "error" :
		      !strcmp(severity, "medium") ? "warning" :
						    "note");
	put_message(result, "message", text);
	if (!put_frame_location(location, finding_frame(finding)))
		put_location(location, NULL, program, json_number(finding, "line"));
	put_program(result, program, json_number(finding, "line"));
	put_fingerprints(result, json_text(cause, "name"));
	json_put_array(result, "stacks");
	json_put_array(result, "codeFlows");
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const json_object *frames = json_get(json_get(finding, places[i]), "stack");

		if (json_count(frames))
			put_stack(result, places[i], frames);
	}
	free(text);
	free(program);
}

/* The help is shown with each alert, even where the repository has none of the files. */
static void put_help(json_object *rule, const json_object *cause)
{
	const json_object *finding = json_at(json_get(cause, "findings"), 0);
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		abort();
	fputs("`verbsfuzz run` replays this program:\n\n", out);
	print_indented(out, json_text(finding, "program"));
	fputs("Its report:\n\n", out);
	print_indented(out, json_text(finding, "report"));
	fclose(out);
	json_put_text(put_object(rule, "help"), "text", text);
	json_put_text(json_get(rule, "help"), "markdown", text);
	free(text);
}

void write_sarif(FILE *out, const json_object *report)
{
	json_object *log = json_object_new_object(), *run, *driver, *bases, *rules, *results,
		    *cause;

	json_put_text(log, "version", "2.1.0");
	json_put_text(log, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
	run = json_append_object(json_put_array(log, "runs"));
	driver = put_object(put_object(run, "tool"), "driver");
	json_put_text(driver, "name", "verbsfuzz");
	json_put_text(driver, "version", VERSION);
	bases = put_object(run, "originalUriBaseIds");
	put_message(put_object(bases, RDMA_CORE_BASE), "description", "The source of rdma-core");
	put_message(put_object(bases, LIBDRM_BASE), "description", "The source of libdrm");
	rules = json_put_array(driver, "rules");
	results = json_put_array(run, "results");
	for_each_element(cause, json_get(report, "causes")) {
		json_object *rule = json_append_object(rules);

		json_put_text(rule, "id", json_text(cause, "name"));
		put_message(rule, "shortDescription", json_text(cause, "summary"));
		put_message(rule, "fullDescription",
			    json_text(cause, "explanation") ?: json_text(cause, "summary"));
		put_help(rule, cause);
		put_result(json_append_object(results), cause);
	}
	fprintf(out, "%s\n",
		json_object_to_json_string_ext(log, JSON_FLAGS | JSON_C_TO_STRING_PRETTY));
	json_object_put(log);
}
