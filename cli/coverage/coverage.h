/*
 * Coverage of the whole libraries, and of their functions that are in scope.
 *
 * The result has "whole", with "lines", "covered_lines", and the same in each of its own
 * "libraries". For the scope it has "libraries". Each has "name", the counts, and "functions"; each
 * of those has "name", "file", "line", the counts, its "missed_lines", and the fault points that
 * "never_failed". The counts are "lines", "covered_lines", "branches" and "covered_branches".
 */
#ifndef CLI_COVERAGE_COVERAGE_H
#define CLI_COVERAGE_COVERAGE_H

#include "cli/cli.h"

/* scope.c */

void scope_read(const char *path);
/*
 * The library that has @function of the file @path in scope, with @file set to the path within its
 * tree. "" if it is listed as out of scope, and NULL if it is not listed.
 */
const char *scope_find(const char *path, const char *function, const char **file);
json_object *scope_libraries(void);

/* measure.c: @failed_calls has, as keys, the addresses that the runner gave. */
json_object *coverage_measure(char *runner, char *profile, const json_object *failed_calls);

/* whole.c */
json_object *whole_start(json_object *result);
/* Adds @lines to the @count of the library that has the file @path, if one has. */
void whole_add(json_object *whole, const char *path, const char *count, long long lines);
void whole_print(const json_object *whole);

/* page.c */
void coverage_write_pages(const json_object *result, char *runner, char *profile,
			  const char *folder);

static inline void add_to(json_object *object, const char *key, long long more)
{
	json_put_number(object, key, json_number(object, key) + more);
}

static inline double percentage(const json_object *counts, const char *covered, const char *all)
{
	return json_number(counts, all) ? 100.0 * (double)json_number(counts, covered) /
						  (double)json_number(counts, all) :
					  100;
}

#endif
