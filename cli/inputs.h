/* The programs that a command is given: files, folders and zip archives. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "cli/cli.h"

struct input {
	const char *path; /* ARCHIVE:MEMBER for one in an archive */
	bool is_text;
	const void *data;
	size_t size;
};

typedef void input_visitor(const struct input *input);

/* Visits each, in order of name. Returns how many could not be read; each has had its message. */
unsigned int inputs_visit(int count, char **paths, input_visitor *visit);
/* Reads one file, without a message. The caller frees the result; NULL sets errno. */
void *read_program_file(const char *path, size_t *size);

/* A request to the runner that carries @input. */
json_object *request_for(const char *request, const struct input *input);
/* If @reply says that @input does not parse, prints where and why, and returns true. */
bool report_bad_text(const struct input *input, const json_object *reply);

#endif
