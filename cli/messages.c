/* Printing. A user's text stays text wherever it goes. */
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

#define COLUMNS 80

PRINTF_LIKE(1, 0) static void say_list(const char *format, va_list arguments)
{
	char *text;

	if (vasprintf(&text, format, arguments) < 0)
		abort();
	for (char *at = text; *at; at++)
		if (iscntrl((unsigned char)*at))
			*at = '?';
	fflush(stdout);
	/* On a terminal, a progress line may be in the way. */
	fprintf(stderr, "%sverbsfuzz: %s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", text);
	free(text);
}

void say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say_list(format, arguments);
	va_end(arguments);
}

void die(enum exit_status status, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say_list(format, arguments);
	va_end(arguments);
	exit(status);
}

const char *plural(long long count)
{
	return count == 1 ? "" : "s";
}

void print_json(json_object *value)
{
	puts(json_object_to_json_string_ext(value, JSON_FLAGS | JSON_C_TO_STRING_PRETTY |
							   JSON_C_TO_STRING_SPACED));
}

void print_plain(FILE *out, const char *text)
{
	for (; *text; text++)
		fputc(*text == '\t' ? ' ' : iscntrl((unsigned char)*text) ? '?' : *text, out);
}

void print_quoted(FILE *out, const char *text)
{
	bool plain = *text, control = false;

	for (const char *at = text; *at; at++) {
		plain &= isalnum((unsigned char)*at) || strchr("_-+./:=@,", *at);
		control |= iscntrl((unsigned char)*at) != 0;
	}
	if (plain) {
		fputs(text, out);
		return;
	}
	fputs(control ? "$'" : "'", out);
	for (const char *at = text; *at; at++) {
		if (control && (iscntrl((unsigned char)*at) || *at == '\\' || *at == '\''))
			fprintf(out, "\\%03o", (unsigned char)*at);
		else if (*at == '\'')
			fputs("'\\''", out);
		else
			fputc(*at, out);
	}
	fputc('\'', out);
}

/* The length of the UTF-8 character at @text; 0 if it is malformed. */
static size_t character_length(const unsigned char *text)
{
	size_t length = *text < 0x80 ? 1 :
			*text < 0xc2 ? 0 :
			*text < 0xe0 ? 2 :
			*text < 0xf0 ? 3 :
			*text < 0xf5 ? 4 :
				       0;
	unsigned int start = length > 2 ? text[0] << 8 | text[1] : 0;

	for (size_t i = 1; i < length; i++)
		if ((text[i] & 0xc0) != 0x80)
			return 0;
	/* Overlong forms, surrogates, and what lies past the last plane. */
	if ((start >= 0xe080 && start < 0xe0a0) || (start >= 0xeda0 && start < 0xee00) ||
	    (start >= 0xf080 && start < 0xf090) || start >= 0xf490)
		return 0;
	return length;
}

json_object *json_from_path(const char *path)
{
	char *copy = text_of("%s", path);
	json_object *value;

	for (unsigned char *at = (unsigned char *)copy; *at; at += character_length(at))
		if (!character_length(at))
			*at = '?';
	value = json_object_new_string(copy);
	free(copy);
	return value;
}

void print_wrapped(FILE *out, const char *indent, const char *text, size_t columns)
{
	size_t room = columns - strlen(indent);

	while (*text) {
		const char *space = strlen(text) > room ? memrchr(text, ' ', room + 1) : NULL;
		size_t length = space ? (size_t)(space - text) : strlen(text);

		fprintf(out, "%s%.*s\n", indent, (int)length, text);
		text += length + !!space;
	}
}

void print_indented(FILE *out, const char *text)
{
	while (text && *text) {
		size_t length = strcspn(text, "\r\n");
		char *line = text_of("%s%.*s", length ? "    " : "", (int)length, text);

		print_plain(out, line);
		fputc('\n', out);
		text += length + (!strncmp(text + length, "\r\n", 2) ? 2 : !!text[length]);
		free(line);
	}
	fputc('\n', out);
}

void print_paragraph(const char *indent, const char *text)
{
	print_wrapped(stdout, indent, text, COLUMNS);
}
