/* Each line is "title: PATTERN" or "stack: PATTERN". docs/exec.md describes them. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "cli/exec/exec.h"
#include "cli/inputs/inputs.h"
#include "fuzz/program/scanner.h"

static json_object *titles, *frames;

/* Blanks are all alike, and a pattern matches any part of a text. */
static void add_pattern(json_object *list, struct scanner *scanner)
{
	char *pattern = calloc(1, scanner->end - scanner->at + 3), *to = pattern;

	if (!pattern)
		abort();
	*to++ = '*';
	for (const char *word_end = scanner->at; !scanner_line_done(scanner);
	     word_end = scanner->at) {
		if (scanner->at != word_end && to > pattern + 1)
			*to++ = ' ';
		*to++ = *scanner->at++;
	}
	*to = '*';
	json_append_text(list, pattern);
	free(pattern);
}

static bool read_line(struct scanner *scanner)
{
	struct word word;

	if (!scanner_word(scanner, &word, "'title:' or 'stack:'"))
		return false;
	if (!word_is(&word, "title") && !word_is(&word, "stack"))
		return scanner_fail(scanner, word.place,
				    "a line starts with 'title:' or 'stack:', not '%s'", word.text);
	if (!scanner_expect(scanner, ":", "':'"))
		return false;
	if (scanner_line_done(scanner))
		return scanner_unexpected(scanner, "a pattern");
	add_pattern(word_is(&word, "title") ? titles : frames, scanner);
	return true;
}

void suppressions_read(const char *path)
{
	struct parse_error error;
	struct scanner scanner;
	size_t size;
	char *text = read_program_file(path, &size);

	if (!text)
		die(EXIT_USAGE, "%s: %m", path);
	if (size > MAX_TEXT_BYTES)
		die(EXIT_USAGE, "%s: suppressions may have at most 1 MiB", path);
	titles = titles ?: json_object_new_array();
	frames = frames ?: json_object_new_array();
	for (scanner_start(&scanner, text, size, &error); scanner.at < scanner.end;
	     scanner_next_line(&scanner))
		if (!scanner_line_done(&scanner) && !read_line(&scanner))
			die(EXIT_USAGE, "%s:%u:%u: %s", path, error.line, error.column,
			    error.message);
	free(text);
}

static bool matches(const json_object *patterns, const char *text)
{
	json_object *pattern;

	for_each_element(pattern, patterns)
		if (!fnmatch(json_object_get_string(pattern), text, FNM_CASEFOLD))
			return true;
	return false;
}

bool is_suppressed(const json_object *finding)
{
	static const char *const places[] = { "found", "made", "released" };
	json_object *frame;

	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		for_each_element(frame, json_get(json_get(finding, places[i]), "stack"))
			if (matches(frames, json_object_get_string(frame)))
				return true;
	return matches(titles, json_text(finding, "title"));
}
