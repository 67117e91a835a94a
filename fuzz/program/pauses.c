/* The text of a pause, and of a call's thread. */
#include <string.h>

#include "fuzz/program/scanner.h"

static bool parse_function(struct scanner *scanner, struct pause *pause)
{
	struct nearest nearest;
	struct word word;

	if (!scanner_word(scanner, &word, "a function of libc, such as ioctl"))
		return false;
	nearest = (struct nearest){ .typed = word.text };
	for (pause->function = 0; pause->function < PAUSE_FUNCTION_COUNT; pause->function++) {
		if (word_is(&word, pause_function_name(pause->function)))
			return true;
		nearest_offer(&nearest, pause_function_name(pause->function));
	}
	return scanner_unknown(scanner, &word, "function to pause at", &nearest);
}

bool parse_pause(struct scanner *scanner, struct pause *pause)
{
	struct word word;
	uint64_t nth = 1;

	if (!scanner_word(scanner, &word, "'before' or 'after'"))
		return false;
	pause->before = word_is(&word, "before");
	if (!pause->before && !word_is(&word, "after"))
		return scanner_fail(
			scanner, word.place,
			"a pause is 'before' or 'after' a function, as in 'pause after ioctl:1'");
	if (!parse_function(scanner, pause) ||
	    (scanner_accept(scanner, ":") && (!scanner_word(scanner, &word, "a number") ||
					      !scanner_number(scanner, &word, 64, &nth))))
		return false;
	pause->nth = nth;
	return (nth >= 1 && nth <= MAX_PAUSE_NTH) ||
	       scanner_fail(scanner, word.place, "pause points are numbered from 1 to %d",
			    MAX_PAUSE_NTH);
}

bool pause_parse(struct pause *pause, const char *text, struct parse_error *error)
{
	struct scanner scanner;

	scanner_start(&scanner, text, strlen(text), error);
	return parse_pause(&scanner, pause) &&
	       (scanner_line_done(&scanner) || scanner_unexpected(&scanner, "nothing more"));
}

bool parse_thread(struct scanner *scanner, const struct word *word, uint8_t *thread)
{
	*thread = word->text[1] - '1';
	return ((word->text[0] | ' ') == 't' && *thread < MAX_THREADS && !word->text[2]) ||
	       scanner_fail(scanner, word->place, "'%s' is no thread; they are T1 to T%d",
			    word->text, MAX_THREADS);
}
