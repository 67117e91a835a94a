/*
 * Telling a known defect of a library from a mistake of the program's. A defect's titles name the
 * function that it shows in. It counts if the program crashes right there, or if that function is
 * at work in the very call that a fault has hit.
 */
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "cli/builds.h"
#include "cli/exec/exec.h"

static void read_titles(json_object *titles, char *path)
{
	FILE *file = fopen(path, "re");
	char line[400], check[40], rest[TITLE_BYTES];

	*strrchr(path, '/') = '\0';
	while (file && fgets(line, sizeof(line), file)) {
		const char *function;
		json_object *title;

		if (sscanf(line, "title: %39[^:]: %199[^\n]", check, rest) != 2)
			continue;
		function = strrchr(rest, ' ');
		if (!function || !strcmp(function, " *"))
			continue;
		title = json_append_object(titles);
		json_put_text(title, "name", basename(path));
		json_put_text(title, "check", check);
		json_put_text(title, "function", function + 1);
	}
	if (file)
		fclose(file);
}

static const json_object *all_titles(void)
{
	static json_object *titles;
	char *folder, *pattern;
	glob_t found = {};

	if (titles)
		return titles;
	titles = json_object_new_array();
	folder = own_path("reproducers");
	pattern = text_of("%s/*/finding.txt", folder);
	if (!glob(pattern, GLOB_NOESCAPE, NULL, &found))
		for (size_t i = 0; i < found.gl_pathc; i++)
			read_titles(titles, found.gl_pathv[i]);
	globfree(&found);
	free(pattern);
	free(folder);
	return titles;
}

static const char *defect_in(const char *checks, const char *function)
{
	json_object *title;

	for_each_element(title, function ? all_titles() : NULL)
		if (!fnmatch(checks, json_text(title, "check"), FNM_EXTMATCH) &&
		    !fnmatch(json_text(title, "function"), function, 0))
			break;
	return json_text(title, "name");
}

const char *known_defect_of(const json_object *record, const json_object *fault)
{
	enum finding_kind kind = finding_kind_named(json_text(record, "kind"));
	const json_object *functions = json_get(record, "library_functions");
	const char *name = NULL;

	if (kind == FINDING_SIGNAL)
		return defect_in("@(sanitizer|assertion)",
				 json_object_get_string(json_at(functions, 0)));
	if (!json_text(fault, "site") || !json_text(record, "site") ||
	    strcmp(json_text(fault, "site"), json_text(record, "site")) != 0)
		return NULL;
	for (size_t i = 0; i < json_count(functions) && !name; i++)
		name = defect_in(check_name(finding_kinds[kind].check),
				 json_object_get_string(json_at(functions, i)));
	return name;
}
