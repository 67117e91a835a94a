/* The verbsfuzz command. It links none of the libraries under test; a runner holds them. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <getopt.h>
#include <stdio.h>
#include <time.h>

#include "base/text.h"
#include "fuzz/runner/json.h"

enum exit_status {
	EXIT_CLEAN,
	EXIT_FINDING,
	EXIT_USAGE,
	EXIT_UNAVAILABLE,
};

struct subcommand {
	const char *name;
	const char *summary;
	const char *usage; /* after its name */
	const char *help;
	const struct option *options; /* besides --help and --json */
	bool takes_command;	      /* whose options are not ours */
	bool is_script;		      /* of its name in scripts/, which takes the options itself */
	/* Takes one of its own options, by the letter in its row. */
	void (*take_option)(int letter, const char *value);
	enum exit_status (*run)(int count, char **operands);
};

extern const struct subcommand fuzz_command, run_command, sweep_command, minimize_command,
	show_command, ops_command, known_command, diff_command, doctor_command, exec_command,
	repro_command, report_command, coverage_command, debug_command, patches_command,
	check_command, bisect_command;

/* Whether --json was given. */
extern bool json_wanted;
/* As main() got it. */
extern char **command_line;

/* messages.c. Progress and errors go to stderr, results to stdout. */
PRINTF_LIKE(1, 2) void say(const char *format, ...);
PRINTF_LIKE(2, 3) _Noreturn void die(enum exit_status status, const char *format, ...);
const char *plural(long long count);
void print_json(json_object *value);
/* As one word of a shell command, and safe for a terminal. */
void print_quoted(FILE *out, const char *text);
/* With no control character. */
void print_plain(FILE *out, const char *text);
/* With whatever is not UTF-8 replaced. */
json_object *json_from_path(const char *path);
void print_wrapped(FILE *out, const char *indent, const char *text, size_t columns);
/* As a block in which no line reads as a mail's header, as part of a patch, or as Markdown. */
void print_indented(FILE *out, const char *text);
/* Wraps at 80 columns. */
void print_paragraph(const char *indent, const char *text);

/* options.c. Each ends the process with a message if @value is bad. */
unsigned long option_number(const char *option, const char *value, unsigned long least,
			    unsigned long most);
extern const char *const target_names[],
	*const engine_names[], *const sanitizer_names[], *const backend_names[],
								 *const library_choices[];
/* @words ends with NULL. Returns the word as it is spelt there. */
const char *option_word(const char *what, const char *value, const char *const *words);
static inline double seconds_now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

#endif
