/* Names the frames that the preloaded library has recorded, each as a module and an offset. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "abi/provider.h"
#include "cli/builds.h"
#include "cli/exec/exec.h"

#define BATCH 256

static const char *const stacks[] = { "found", "made", "released" };
static json_object *symbols; /* by key: what llvm-symbolizer says, innermost function first */

/* As llvm-symbolizer takes it. The caller frees the result. */
static char *key_of(const json_object *frame)
{
	return text_of("\"%s\" %#llx", json_text(frame, "module"), json_number(frame, "offset"));
}

static void look_up(char **keys, size_t count)
{
	char *arguments[BATCH + 3] = { find_on_path("llvm-symbolizer"), "--output-style=JSON" },
				*text = NULL;
	json_object *answers;
	FILE *output;

	memcpy(arguments + 2, keys, count * sizeof(*keys));
	if (arguments[0] && count) {
		output = run_tool(arguments);
		answers = getdelim(&text, &(size_t){ 0 }, '\0', output) > 0 ?
				  json_tokener_parse(text) :
				  NULL;
		for (size_t i = 0; i < count; i++)
			json_put(symbols, keys[i],
				 json_object_get(json_get(json_at(answers, i), "Symbol")));
		json_object_put(answers);
		free(text);
		fclose(output);
	}
	while (count--)
		free(keys[count]);
	free(arguments[0]);
}

static void look_up_all(const json_object *records)
{
	json_object *record, *frame;
	char *keys[BATCH];
	size_t count = 0;

	symbols = symbols ?: json_object_new_object();
	for_each_element(record, records) {
		for (size_t i = 0; i < ARRAY_SIZE(stacks); i++) {
			for_each_element(frame, json_get(record, stacks[i])) {
				keys[count] = key_of(frame);
				if (json_object_object_get_ex(symbols, keys[count], NULL)) {
					free(keys[count]);
					continue;
				}
				json_put(symbols, keys[count++], NULL);
				if (count == BATCH)
					look_up(keys, BATCH);
				count %= BATCH;
			}
		}
	}
	look_up(keys, count);
}

static bool is_libc(const char *module)
{
	return !fnmatch(
		"@(libc.so*|ld-linux*|libasan.so*|lib[tu]*san.so*|libclang_rt*|linux-vdso*)",
		basename(module), FNM_EXTMATCH);
}

static bool is_librdmacm(const char *module)
{
	return !fnmatch("librdmacm.so*", basename(module), 0);
}

static bool is_library(const char *module)
{
	return is_library_under_test(basename(module)) || is_librdmacm(module);
}

/* Whether a frame is the program's own, and so worth a title. */
static bool is_own(const char *module, const char *function, const char *file)
{
	return !is_libc(module) && !is_library(module) &&
	       fnmatch("*/@(infiniband/*|rdma/rdma_*).h", file, FNM_EXTMATCH) &&
	       fnmatch("@(__asan*|__sanitizer*|free|realloc)", function, FNM_EXTMATCH);
}

/* Adds one function to @names. The first of the program's own becomes @record's. */
static void add_name(json_object *record, json_object *names, const json_object *frame,
		     const json_object *symbol)
{
	const char *module = json_text(frame, "module"),
		   *function = json_text(symbol, "FunctionName");
	const char *file = json_text(symbol, "FileName") ?: "";
	char *text;

	/* In a stripped module the symbolizer would give the nearest name, right or not. */
	if (!json_number(symbol, "Line") && (json_text(frame, "function") || strstr(module, ".so")))
		function = json_text(frame, "function");
	function = function && *function ? function : NULL;
	if (function &&
	    !fnmatch("@(_start|__libc_start*|backtrace|__interceptor_*)", function, FNM_EXTMATCH))
		return;
	if (json_number(symbol, "Line"))
		text = text_of("%s %s:%lld", function ?: "?",
			       file + (strstr(file, "./") == file ? 2 : 0),
			       json_number(symbol, "Line"));
	else
		text = text_of("%s%s%s+%#llx", function ?: "", function ? " " : "",
			       basename(module), json_number(frame, "offset"));
	json_append(names, json_from_path(text));
	if (!json_get(record, "function") && is_library(module)) {
		json_append_text(json_get(record, "library_functions") ?:
					 json_put_array(record, "library_functions"),
				 function ?: "?");
		if (is_librdmacm(module))
			json_put_flag(record, "through_librdmacm", true);
	}
	if (!json_get(record, "function") && is_own(module, function ?: "", file)) {
		json_put(record, "function", json_from_path(function ?: basename(module)));
		json_put(record, "site", json_from_path(text));
	}
	free(text);
}

static void name_stack(json_object *record, const char *key)
{
	json_object *names, *frame;

	if (!json_get(record, key))
		return;
	names = json_object_new_array();
	for_each_element(frame, json_get(record, key)) {
		char *place = key_of(frame);
		const json_object *inlined = json_get(symbols, place);

		for (size_t i = 0; i < MAX(json_count(inlined), 1); i++)
			add_name(record, names, frame, json_at(inlined, i));
		free(place);
	}
	json_put(record, key, names);
}

/* Puts each site's frames in its place. */
static void expand_sites(json_object *records)
{
	json_object *frames = json_object_new_object(), *record;

	for_each_element(record, records)
		if (json_get(record, "frames"))
			json_put(frames, json_text(record, "site"),
				 json_object_get(json_get(record, "frames")));
	for_each_element(record, records)
		for (size_t i = 0; i < ARRAY_SIZE(stacks); i++)
			if (json_get(record, stacks[i]))
				json_put(record, stacks[i],
					 json_object_get(
						 json_get(frames, json_text(record, stacks[i]))));
	json_object_put(frames);
}

void stacks_name(json_object *records)
{
	json_object *record;

	expand_sites(records);
	look_up_all(records);
	for_each_element(record, records)
		for (size_t i = 0; i < ARRAY_SIZE(stacks); i++)
			name_stack(record, stacks[i]);
}
