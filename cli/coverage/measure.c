/* Counts come from llvm-cov, and the calls that can fail from the disassembled runner. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "cli/builds.h"
#include "cli/coverage/coverage.h"

/* The functions of libc that have a fault point, and those that carry a request to one. */
#define FALLIBLE                                                                                          \
	"@(__wrap_@([mc]alloc|realloc|posix_memalign|str?(n)dup|?(v)asprintf|?(f)open?(at|dir)?(64)|dup|" \
	"fcntl?(64)|mmap?(64)|madvise|ioctl|write|shm@(get|at))|drm@(Ioctl|CommandWrite*|Malloc)|"        \
	"?(_)execute_@(ioctl*|cmd_write*))"

static const char *const counts[] = { "lines", "covered_lines", "branches", "covered_branches" };
static json_object *by_name; /* the functions in scope, a list for each name */

/* The function that @line lies in: the last of @functions to start by then. NULL if out of scope.
 */
static json_object *function_at(const json_object *functions, long line)
{
	json_object *function, *best = NULL;

	for_each_element(function, functions)
		if (json_number(function, "line") <= line &&
		    (!best || json_number(function, "line") > json_number(best, "line")))
			best = function;
	return json_text(best, "library") ? best : NULL;
}

/* "FN:line,name", where a static function's name is "file:name". */
static void start_function(json_object *functions, const char *path, const char *text)
{
	const char *name = strrchr(text, ':') ? strrchr(text, ':') + 1 : strchr(text, ',') + 1,
		   *file = NULL;
	const char *library = scope_find(path, name, &file);
	long line = strtol(text, NULL, 10);
	json_object *function;

	/* One in a header is listed for each file that includes it. */
	for_each_element(function, functions)
		if (json_number(function, "line") == line)
			return;
	function = json_append_object(functions);
	json_put_text(function, "name", name);
	json_put_text(function, "file", file ?: path);
	json_put_text(function, "path", path);
	json_put_number(function, "line", line);
	json_put_flag(function, "listed", library);
	json_put_text(function, "library", library && *library ? library : NULL);
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		json_put_number(function, counts[i], 0);
	json_put_array(function, "missed_lines");
	json_put_array(function, "never_failed");
}

static void note_entered(json_object *result, const json_object *functions, const char *text)
{
	const char *name = strrchr(text, ':') ? strrchr(text, ':') + 1 : strchr(text, ',') + 1;
	json_object *function;

	for_each_element(function, functions) {
		char *entry;

		/* What a header defines counts where it is used. */
		if (json_flag(function, "listed") ||
		    strcmp(json_text(function, "name"), name) != 0 || !strtoull(text, NULL, 10) ||
		    fnmatch("*.c", json_text(function, "path"), 0))
			continue;
		entry = text_of("%s %s", json_text(function, "path"), name);
		json_append_text(json_get(result, "unlisted"), entry);
		free(entry);
	}
}

/* "DA:line,count" and "BRDA:line,block,branch,count", where a count may be "-". */
static void count_line(const json_object *functions, const char *text, bool is_branch)
{
	long line = strtol(text, NULL, 10);
	json_object *function = function_at(functions, line);
	bool covered = strtoull(strrchr(text, ',') + 1, NULL, 10) && strrchr(text, ',')[1] != '-';

	if (!function)
		return;
	add_to(function, is_branch ? "branches" : "lines", 1);
	add_to(function, is_branch ? "covered_branches" : "covered_lines", covered);
	if (!is_branch && !covered)
		json_append(json_get(function, "missed_lines"), json_object_new_int64(line));
}

static void finish_file(json_object *result, json_object *functions)
{
	json_object *function, *library;

	for_each_element(function, functions) {
		for_each_element(library, json_get(result, "libraries")) {
			if (strcmp(json_text(library, "name"),
				   json_text(function, "library") ?: "") != 0)
				continue;
			json_append(json_get(library, "functions"), json_object_get(function));
			json_append(json_get(by_name, json_text(function, "name")) ?:
					    json_put_array(by_name, json_text(function, "name")),
				    json_object_get(function));
			for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
				add_to(library, counts[i], json_number(function, counts[i]));
		}
		json_object_object_del(function, "listed");
		json_object_object_del(function, "library");
	}
	json_object_put(functions);
}

static void read_counts(json_object *result, FILE *lcov)
{
	json_object *functions = NULL, *whole = whole_start(result);
	char *line = NULL, *path = NULL;
	size_t capacity = 0;

	while (getline(&line, &capacity, lcov) > 0) {
		char *text = line, *tag = strsep(&text, ":\n");

		text[strcspn(text, "\n")] = '\0';
		if (!strcmp(tag, "SF")) {
			free(path);
			path = text_of("%s", text);
			functions = json_object_new_array();
		} else if (!strcmp(tag, "FN") && path) {
			start_function(functions, path, text);
		} else if (!strcmp(tag, "FNDA")) {
			note_entered(result, functions, text);
		} else if (!strcmp(tag, "DA") || !strcmp(tag, "BRDA")) {
			count_line(functions, text, *tag == 'B');
		} else if ((!strcmp(tag, "LF") || !strcmp(tag, "LH")) && path) {
			whole_add(whole, path, counts[tag[1] == 'H'], strtoll(text, NULL, 10));
		} else if (!strcmp(tag, "end_of_record")) {
			finish_file(result, functions);
		}
	}
	free(path);
	free(line);
	fclose(lcov);
}

static void add_point(json_object *result, const char *caller, const char *place,
		      const char *callee)
{
	const char *colon = strrchr(place, ':');
	json_object *function, *point;

	for_each_element(function, json_get(by_name, caller)) {
		const char *file = basename(json_text(function, "file"));

		if (!colon || !memmem(place, colon - place, file, strlen(file)))
			continue;
		point = json_append_object(json_get(function, "never_failed"));
		json_put_number(point, "line", strtol(colon + 1, NULL, 10));
		json_put_text(point, "call",
			      callee + (strncmp(callee, "__wrap_", strlen("__wrap_")) ?
						0 :
						strlen("__wrap_")));
		add_to(result, "never_failed", 1);
	}
}

/* Its lines are "ADDRESS <function>:", "; file:line" and "ADDRESS: callq TARGET <callee>". */
static void read_points(json_object *result, FILE *listing, const json_object *failed_calls)
{
	char line[4200], caller[200] = "", place[4200] = "", callee[200], key[24];
	unsigned long address;

	while (fgets(line, sizeof(line), listing)) {
		if (line[0] == ';' && !strstr(line, "():"))
			snprintf(place, sizeof(place), "%s", line);
		if (sscanf(line, "%lx <%199[^>]>:", &address, caller) == 2 ||
		    sscanf(line, " %lx: call%*s %*s <%199[^>]", &address, callee) != 2 ||
		    fnmatch(FALLIBLE, callee, FNM_EXTMATCH) || !json_get(by_name, caller))
			continue;
		/* A direct call has five bytes. */
		snprintf(key, sizeof(key), "%lx", address + 4);
		add_to(result, "fault_points", 1);
		if (!json_get(failed_calls, key))
			add_point(result, caller, place, callee);
	}
	fclose(listing);
}

json_object *coverage_measure(char *runner, char *profile, const json_object *failed_calls)
{
	json_object *result = json_object_new_object(),
		    *libraries = json_put_array(result, "libraries"), *name;

	by_name = json_object_new_object();
	json_put_array(result, "unlisted");
	add_to(result, "fault_points", 0);
	add_to(result, "never_failed", 0);
	for_each_element(name, scope_libraries()) {
		json_object *library = json_append_object(libraries);

		json_put(library, "name", json_object_get(name));
		for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
			add_to(library, counts[i], 0);
		json_put_array(library, "functions");
	}
	read_counts(result, run_tool((char *[]){ "llvm-cov", "export", "--format=lcov",
						 "--instr-profile", profile, runner, NULL }));
	read_points(result,
		    run_tool((char *[]){ "llvm-objdump", "--disassemble", "--line-numbers",
					 "--no-show-raw-insn", "--section=verbsfuzz_text", runner,
					 NULL }),
		    failed_calls);
	json_object_put(by_name);
	return result;
}
