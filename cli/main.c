#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "abi/settings.h"
#include "base/nearest.h"
#include "cli/replay/runner.h"

#define MAX_OPTIONS 24

static const struct subcommand *const subcommands[] = {
	&fuzz_command,	 &run_command,	    &sweep_command, &minimize_command, &repro_command,
	&report_command, &coverage_command, &exec_command,  &diff_command,     &doctor_command,
	&show_command,	 &ops_command,	    &known_command, &debug_command,    &bisect_command,
	&check_command,	 &patches_command,
};

static void print_overview(FILE *out)
{
	fputs("Usage: verbsfuzz COMMAND [OPTION...]\n\n"
	      "Finds lifetime bugs in rdma-core by running it over a fake kernel.\n\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(subcommands); i++)
		fprintf(out, "  %-9s %s\n", subcommands[i]->name, subcommands[i]->summary);
	fputs("\n'verbsfuzz COMMAND --help' says more.\n"
	      "Exit status: 0 nothing found, 1 a finding, 2 bad usage or input,\n"
	      "3 something was not tested, or a backend or dependency is unavailable.\n",
	      out);
}

static void print_help(const struct subcommand *command)
{
	printf("Usage: verbsfuzz %s %s\n\n%s", command->name, command->usage, command->help);
	printf("  --json            print the result as JSON\n");
}

/* For shell completion: the values of the options that have only a few. */
static void print_words(void)
{
	const struct {
		const char *option, *const *words;
	} rows[] = {
		{ "--target", target_names },
		{ "--provider", setting_table[SETTING_PROVIDER].words },
		{ "--engine", engine_names },
		{ "--sanitizer", sanitizer_names },
		{ "--backend", backend_names },
		{ "--libs", library_choices },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		fputs(rows[i].option, stdout);
		for (const char *const *word = rows[i].words; *word; word++)
			printf(" %s", *word);
		putchar('\n');
	}
}

static const struct subcommand *find_subcommand(const char *name)
{
	struct nearest nearest = { .typed = name };

	for (size_t i = 0; i < ARRAY_SIZE(subcommands); i++) {
		if (!strcmp(subcommands[i]->name, name))
			return subcommands[i];
		nearest_offer(&nearest, subcommands[i]->name);
	}
	die(EXIT_USAGE, "unknown command '%s'; did you mean '%s'?", name, nearest.best);
}

static _Noreturn void refuse_option(const struct option *options, const char *typed)
{
	struct nearest nearest = { .typed = typed + strspn(typed, "-") };

	for (; options->name; options++)
		nearest_offer(&nearest, options->name);
	die(EXIT_USAGE, "unknown option '%s'; did you mean '--%s'?", typed, nearest.best);
}

static const char *variant_of(const char *sanitizer)
{
	return sanitizer == sanitizer_names[0] ? NULL : sanitizer;
}

static void take_options(const struct subcommand *command, int count, char **arguments)
{
	struct option options[MAX_OPTIONS] = { { "help", no_argument, NULL, 'h' },
					       { "json", no_argument, NULL, 'J' } };

	int letter;

	for (size_t i = 0; command->options && command->options[i].name; i++)
		options[i + 2] = command->options[i];
	while ((letter = getopt_long(count, arguments, command->takes_command ? "+:h" : ":h",
				     options, NULL)) != -1) {
		if (letter == 'h') {
			print_help(command);
			exit(EXIT_CLEAN);
		}
		if (letter == ':')
			die(EXIT_USAGE, "%s needs a value", arguments[optind - 1]);
		if (letter == '?')
			refuse_option(options, arguments[MAX(optind - 1, 1)]);
		if (letter == 'J')
			json_wanted = true;
		else if (letter == 'Z')
			runner_variant =
				variant_of(option_word("sanitizer", optarg, sanitizer_names));
		else if (command->take_option)
			command->take_option(letter, optarg);
	}
}

int main(int count, char **arguments)
{
	const struct subcommand *command;
	enum exit_status status;

	if (count < 2) {
		print_overview(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(arguments[1], "--version")) {
		puts("verbsfuzz " VERSION);
		return EXIT_CLEAN;
	}
	if (!strcmp(arguments[1], "--words")) {
		print_words();
		return EXIT_CLEAN;
	}
	if (!strcmp(arguments[1], "--help") || !strcmp(arguments[1], "-h") ||
	    !strcmp(arguments[1], "help")) {
		if (count > 2)
			print_help(find_subcommand(arguments[2]));
		else
			print_overview(stdout);
		return EXIT_CLEAN;
	}
	/* A file that may not grow must give an error, not end the process. */
	signal(SIGXFSZ, SIG_IGN);
	/* Whoever started us may ignore it, and then no child's status could be had. */
	signal(SIGCHLD, SIG_DFL);
	command = find_subcommand(arguments[1]);
	command_line = arguments;
	take_options(command, count - 1, arguments + 1);
	if (command->is_script)
		become_script(command->name, count - 2, arguments + 2);
	status = command->run(count - 1 - optind, arguments + 1 + optind);
	if (fflush(stdout) || ferror(stdout))
		die(EXIT_UNAVAILABLE, "cannot write the result: %m");
	return status;
}
