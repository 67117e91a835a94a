/* Files and folders, for a command that cannot go on without them. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "cli/cli.h"

/* Ends the process if the file cannot be written whole. */
void write_file(const char *path, const void *data, size_t size);
void write_durably(const char *folder, const char *name, const void *data, size_t size);
/* A temporary folder that goes when the process exits. Its path has no blank, colon or '%'. */
char *scratch_folder(void);
/* Makes the folder @path, and ends the process if it cannot. */
void make_parents_and(char *path);
void remove_tree(const char *path);
/* The objects on the lines of a file, if there is one. A line that was cut short is passed over. */
json_object *read_json_lines(const char *path);

#endif
