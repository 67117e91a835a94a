/* The values of options. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "cli/cli.h"

bool json_wanted;
char **command_line;

const char *const target_names[] = { "all", "mr",    "mw", "buffer",  "import",	 "umem", "dmabuf",
				     "drm", "queue", "cm", "threads", "pyverbs", NULL };
const char *const engine_names[] = { "libfuzzer", "afl", NULL };
const char *const sanitizer_names[] = { "address", "memory", "thread", NULL };
const char *const backend_names[] = { "mock", "real", "vm", NULL };
const char *const library_choices[] = { "instrumented", "system", NULL };

unsigned long option_number(const char *option, const char *value, unsigned long least,
			    unsigned long most)
{
	unsigned long number;
	char *end;

	errno = 0;
	number = strtoul(value, &end, 10);
	if (errno || !isdigit((unsigned char)*value) || *end || number < least || number > most)
		die(EXIT_USAGE, "%s takes a whole number from %lu to %lu, not '%s'", option, least,
		    most, value);
	return number;
}

const char *option_word(const char *what, const char *value, const char *const *words)
{
	struct nearest nearest = { .typed = value };

	for (; *words; words++) {
		if (!strcasecmp(*words, value))
			return *words;
		nearest_offer(&nearest, *words);
	}
	die(EXIT_USAGE, "unknown %s '%s'; did you mean '%s'?", what, value, nearest.best);
}
