/* The programs that a command is given: files, folders, archives and standard input. */
#ifndef CLI_INPUTS_INPUTS_H
#define CLI_INPUTS_INPUTS_H

#include "cli/cli.h"

struct input {
	const char *path; /* ARCHIVE:MEMBER for one in an archive */
	bool is_text;
	const void *data;
	size_t size;
	bool of_finding;      /* it came in a finding's folder, and so is meant to give that */
	bool lacks_sanitizer; /* the one that its finding needs is not to be had here */
};

typedef void input_visitor(const struct input *input);

/* Visits each, in order of name. Returns how many could not be read; each has had its message. */
unsigned int inputs_visit(int count, char **paths, input_visitor *visit);
/* Reads one file, without a message. The caller frees the result; NULL sets errno. */
void *read_program_file(const char *path, size_t *size);

/* A request to the runner that carries @input. */
json_object *request_for(const char *request, const struct input *input);
/* How many of its calls were not skipped. */
long long calls_run(const json_object *reply);
/* If @reply says that @input does not parse, prints where and why, and returns true. */
bool report_bad_text(const struct input *input, const json_object *reply);
/*
 * If this build could not put @input to the test, says why, in @reply's "untested" too, and
 * returns true.
 */
bool report_untested(const struct input *input, json_object *reply);
extern unsigned int untested_inputs; /* that it has reported */
/* Of a command that has run its inputs. @idle is NULL, or why it has tested nothing at all. */
enum exit_status inputs_status(bool any_bad, bool any_found, const char *idle);

#endif
