/* Reads a scope: "library NAME" lines, and under each "FILE: FUNCTION..." lines. */
#include <stdlib.h>
#include <string.h>

#include "cli/coverage/coverage.h"
#include "cli/inputs/inputs.h"
#include "fuzz/program/scanner.h"

static json_object *libraries;
static json_object *functions; /* by name: the library of each file that has one */

struct reader {
	struct scanner scanner;
	struct word library, file;
};

static void add_function(const struct reader *reader, const char *name, bool in_scope)
{
	json_object *files =
		json_get(functions, name) ?: json_put(functions, name, json_object_new_object());

	json_put_text(files, reader->file.text, in_scope ? reader->library.text : "");
}

/* A line with no file goes on with the one before. A '-' marks a function as out of scope. */
static bool read_line(struct reader *reader)
{
	struct scanner *scanner = &reader->scanner;
	struct word word;

	while (!scanner_line_done(scanner)) {
		if (!scanner_word(scanner, &word, "a name"))
			return false;
		if (word_is(&word, "library")) {
			if (!scanner_word(scanner, &reader->library, "a library's name"))
				return false;
			json_append_text(libraries, reader->library.text);
			reader->file.text[0] = '\0';
		} else if (scanner_accept(scanner, ":")) {
			reader->file = word;
		} else if (!reader->library.text[0] || !reader->file.text[0]) {
			return scanner_fail(
				scanner, word.place,
				"a function needs 'library NAME' and 'FILE:' before it");
		} else {
			add_function(reader, word.text + (word.text[0] == '-'),
				     word.text[0] != '-');
		}
	}
	return true;
}

void scope_read(const char *path)
{
	struct reader reader = {};
	struct parse_error error;
	size_t size;
	char *text = read_program_file(path, &size);

	if (!text)
		die(EXIT_USAGE, "%s: %m", path);
	if (size > MAX_TEXT_BYTES)
		die(EXIT_USAGE, "%s: a scope may have at most 1 MiB", path);
	libraries = json_object_new_array();
	functions = json_object_new_object();
	for (scanner_start(&reader.scanner, text, size, &error);
	     reader.scanner.at < reader.scanner.end; scanner_next_line(&reader.scanner))
		if (!read_line(&reader))
			die(EXIT_USAGE, "%s:%u:%u: %s", path, error.line, error.column,
			    error.message);
	if (!json_object_object_length(functions))
		die(EXIT_USAGE, "%s: it names no function", path);
	free(text);
}

const char *scope_find(const char *path, const char *function, const char **file)
{
	if (!json_get(functions, function))
		return NULL;
	json_object_object_foreach(json_get(functions, function), name, library)
	{
		const char *tail = path + strlen(path) - MIN(strlen(path), strlen(name) + 1);

		if (*tail == '/' && !strcmp(tail + 1, name)) {
			*file = name;
			return json_object_get_string(library);
		}
	}
	return NULL;
}

json_object *scope_libraries(void)
{
	return libraries;
}
