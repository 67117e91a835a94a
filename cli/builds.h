/*
 * The command's own files. In a checkout they are its build folder, whose *variants* (another
 * engine or sanitizer) are built on first use. An installation has those that were built before it.
 */
#ifndef CLI_BUILDS_H
#define CLI_BUILDS_H

#include "cli/cli.h"

/* Its own folders to which the files in stacks are relative, up to a NULL. An installation has
 * none. */
extern const char *const source_trees[];

/* The caller frees the paths that these give. */
char *own_path(const char *relative);
/* Whether one of its own files is there, or can be built. */
bool can_have(const char *relative);
/* A file of @variant, or of the usual build if that is NULL. Ninja's @target makes it. */
char *built_path(const char *variant, const char *relative, const char *target);
/*
 * Runs the script that the first of @arguments names, and ends the process if it fails. Returns the
 * line that it printed.
 */
char *run_script(const char *const *arguments);

/* Replaces this process with that script. */
_Noreturn void become_script(const char *name, int count, char **arguments);

/* Runs a tool, and ends the process if it fails. Returns its output, for the caller to close. */
FILE *run_tool(char *const *arguments);
/* The file that execvp() would run, for the caller to free; NULL if there is none. */
char *find_on_path(const char *program);

#endif
