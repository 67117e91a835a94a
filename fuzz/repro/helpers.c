/*
 * Pastes what a reproducer needs from fuzz/helpers/.
 *
 * A *piece* is a run of definitions with no blank line between them. It is pasted if the code, or
 * another such piece, uses one of its macros, structs or static names.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/repro/repro.h"

#define MAX_PIECES 512

__asm__(".section .rodata\nrepro_helpers:\n.incbin \"" HELPERS_FILE "\"\n.byte 0\n.previous");
extern const char repro_helpers[];

static struct piece {
	const char *text;
	size_t length;
	bool pasted;
} pieces[MAX_PIECES];
static size_t piece_count;

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static void find_pieces(void)
{
	piece_count = 0;
	for (const char *at = repro_helpers, *end = at; *end; at = end + 1) {
		/* A blank line inside a function comes before an indented one. */
		end = at;
		do
			end = strstr(end, "\n\n") ? strstr(end, "\n\n") + 1 : strchr(end, '\0');
		while (*end && end[1] == '\t');
		assert(piece_count < MAX_PIECES);
		pieces[piece_count++] = (struct piece){ at, end - at };
	}
}

/* Sets @name to what @line defines, and returns its length; 0 if it defines nothing to look for. */
static size_t defined_name(const char *line, const char **name)
{
	const char *end = line + strcspn(line, "([=;{\n");

	if (starts_with(line, "#define ")) {
		*name = line + strlen("#define ");
		return strcspn(*name, " (\n");
	}
	if (!starts_with(line, "static ") && !(starts_with(line, "struct ") && *end == '{'))
		return 0;
	while (end[-1] == ' ')
		end--;
	for (*name = end; isalnum((unsigned char)(*name)[-1]) || (*name)[-1] == '_';)
		--*name;
	return end - *name;
}

static bool uses_piece(const char *code, size_t size, const struct piece *piece)
{
	for (const char *line = piece->text, *name; line < piece->text + piece->length;
	     line = strchrnul(line, '\n') + 1) {
		size_t length = defined_name(line, &name);

		if (length && code_uses(code, size, name, length))
			return true;
	}
	return false;
}

static void paste_used(FILE *out, const char *code, size_t size)
{
	for (struct piece *piece = pieces; piece < &pieces[piece_count]; piece++) {
		if (piece->pasted || !uses_piece(code, size, piece))
			continue;
		piece->pasted = true;
		paste_used(out, piece->text, piece->length);
		fprintf(out, "\n%.*s", (int)piece->length, piece->text);
	}
}

void helpers_print(FILE *out, const char *body)
{
	size_t size;
	char *code;
	FILE *stream = open_memstream(&code, &size);

	find_pieces();
	paste_used(stream, body, strlen(body));
	fprintf(stream, "\n%s", body);
	fclose(stream);
	headers_print(out, code);
	fputs(code, out);
	free(code);
}
