/* Coverage of every line of libibverbs and the providers, whether or not any op leads there. */
#include <fnmatch.h>
#include <string.h>

#include "abi/provider.h"
#include "cli/coverage/coverage.h"

static bool is_left_out(const struct provider *provider, const char *file)
{
	for (size_t i = 0; i < ARRAY_SIZE(provider->left_out) && provider->left_out[i]; i++)
		if (!fnmatch(provider->left_out[i], file, 0))
			return true;
	return false;
}

/* By the folder that the file lies in. NULL if it counts for none. */
static const char *library_of(const char *path)
{
	char pattern[80];

	if (!fnmatch("*/libibverbs/!(*/*)", path, FNM_EXTMATCH))
		return "libibverbs";
	for (enum provider_id id = 0; id < PROVIDER_COUNT; id++) {
		snprintf(pattern, sizeof(pattern), "*/providers/%s/!(*/*)", providers[id]->name);
		if (!fnmatch(pattern, path, FNM_EXTMATCH))
			return is_left_out(providers[id], basename(path)) ? NULL :
									    providers[id]->name;
	}
	return NULL;
}

static json_object *counts_for(json_object *whole, const char *name)
{
	json_object *library;

	for_each_element(library, json_get(whole, "libraries"))
		if (!strcmp(json_text(library, "name"), name))
			return library;
	library = json_append_object(json_get(whole, "libraries"));
	json_put_text(library, "name", name);
	return library;
}

json_object *whole_start(json_object *result)
{
	json_object *whole = json_put(result, "whole", json_object_new_object());

	add_to(whole, "lines", 0);
	add_to(whole, "covered_lines", 0);
	json_put_array(whole, "libraries");
	return whole;
}

void whole_add(json_object *whole, const char *path, const char *count, long long lines)
{
	const char *name = library_of(path);

	if (!name)
		return;
	add_to(whole, count, lines);
	add_to(counts_for(whole, name), count, lines);
}

static void print_row(const char *name, const json_object *counts)
{
	printf("  %-38s %5lld/%-5lld %5.1f%%\n", name, json_number(counts, "covered_lines"),
	       json_number(counts, "lines"), percentage(counts, "covered_lines", "lines"));
}

void whole_print(const json_object *whole)
{
	json_object *library;

	printf("%-40s %11s\n", "The whole libraries", "lines");
	for_each_element(library, json_get(whole, "libraries"))
		print_row(json_text(library, "name"), library);
	print_row("all", whole);
}
