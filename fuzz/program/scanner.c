#include "fuzz/program/scanner.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

#define SHORTEST_OP 3

static bool looking_at(const struct scanner *scanner, const char *text)
{
	size_t length = strlen(text);

	return (size_t)(scanner->end - scanner->at) >= length && !memcmp(scanner->at, text, length);
}

/* Outside comments a program is ASCII, so nothing is lost. */
static void narrow(struct scanner *scanner, bool big_endian)
{
	static char text[MAX_TEXT_BYTES / 2];
	size_t size = 0;

	for (const char *at = scanner->at + 2; scanner->end - at >= 2; at += 2) {
		unsigned int unit = (uint8_t)at[big_endian] | (uint8_t)at[!big_endian] << 8;

		text[size++] = (char)(unit < 0x80 ? unit : unit == 0xa0 ? ' ' : '?');
	}
	scanner->at = text;
	scanner->end = text + size;
}

void scanner_start(struct scanner *scanner, const char *text, size_t size,
		   struct parse_error *error)
{
	*scanner = (struct scanner){ .at = text, .end = text + size, .line = 1, .error = error };
	if (looking_at(scanner, "\xef\xbb\xbf"))
		scanner->at += 3;
	else if (looking_at(scanner, "\xff\xfe") || looking_at(scanner, "\xfe\xff"))
		narrow(scanner, looking_at(scanner, "\xfe"));
	scanner->line_start = scanner->at;
}

static bool ends_line(const struct scanner *scanner, const char *at)
{
	return at == scanner->end || *at == '\n' || *at == '\r';
}

static void skip_blanks(struct scanner *scanner)
{
	while (scanner->at < scanner->end) {
		if (*scanner->at && strchr(" \t\f\v\x1a", *scanner->at))
			scanner->at++;
		else if (looking_at(scanner, "\xc2\xa0")) /* a no-break space, from a web page */
			scanner->at += 2;
		else
			break;
	}
}

bool scanner_line_done(struct scanner *scanner)
{
	skip_blanks(scanner);
	return ends_line(scanner, scanner->at) || *scanner->at == '#' || looking_at(scanner, "//");
}

void scanner_next_line(struct scanner *scanner)
{
	while (!ends_line(scanner, scanner->at))
		scanner->at++;
	if (scanner->at < scanner->end)
		scanner->at += looking_at(scanner, "\r\n") ? 2 : 1;
	scanner->line_start = scanner->at;
	scanner->line++;
}

bool scanner_accept(struct scanner *scanner, const char *symbol)
{
	skip_blanks(scanner);
	if (!looking_at(scanner, symbol))
		return false;
	scanner->at += strlen(symbol);
	return true;
}

bool scanner_fail(struct scanner *scanner, const char *place, const char *format, ...)
{
	struct parse_error *error = scanner->error;
	size_t length = 0;
	va_list arguments;

	error->line = scanner->line;
	error->column = place - scanner->line_start + 1;
	/* The line goes to a terminal, so it keeps no control characters. */
	for (const char *at = scanner->line_start;
	     !ends_line(scanner, at) && length < sizeof(error->source) - 1; at++)
		error->source[length++] = (char)(*at == '\t'		     ? ' ' :
						 isprint((unsigned char)*at) ? *at :
									       '?');
	error->source[length] = '\0';
	va_start(arguments, format);
	vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);
	return false;
}

bool scanner_unexpected(struct scanner *scanner, const char *wanted)
{
	if (scanner_line_done(scanner))
		return scanner_fail(scanner, scanner->at, "expected %s before the end of the line",
				    wanted);
	if (isprint((unsigned char)*scanner->at))
		return scanner_fail(scanner, scanner->at, "expected %s, not '%c'", wanted,
				    *scanner->at);
	return scanner_fail(scanner, scanner->at, "expected %s, not the byte 0x%02x", wanted,
			    (uint8_t)*scanner->at);
}

bool scanner_expect(struct scanner *scanner, const char *symbol, const char *wanted)
{
	return scanner_accept(scanner, symbol) || scanner_unexpected(scanner, wanted);
}

static bool in_word(const struct scanner *scanner, bool first)
{
	char next;

	if (scanner->at == scanner->end || looking_at(scanner, "//") || looking_at(scanner, "->"))
		return false;
	next = *scanner->at;
	return isalnum((unsigned char)next) || next == '_' || next == '.' || next == '/' ||
	       (first && next == '-');
}

bool scanner_word(struct scanner *scanner, struct word *word, const char *wanted)
{
	size_t length = 0;

	skip_blanks(scanner);
	word->place = scanner->at;
	while (in_word(scanner, !length)) {
		if (length == MAX_WORD)
			return scanner_fail(scanner, word->place,
					    "a word may have at most %d characters", MAX_WORD);
		word->text[length++] = *scanner->at++;
	}
	word->text[length] = '\0';
	return length || scanner_unexpected(scanner, wanted);
}

/* Takes a word without copying it. Returns its length. */
static size_t skip_word(struct scanner *scanner)
{
	const char *start;

	skip_blanks(scanner);
	for (start = scanner->at; in_word(scanner, false);)
		scanner->at++;
	return scanner->at - start;
}

bool scanner_at_call(const struct scanner *scanner)
{
	struct scanner ahead = *scanner;
	size_t length = skip_word(&ahead);

	if (length == strlen("T1") && scanner_accept(&ahead, ":"))
		length = skip_word(&ahead);
	if (scanner_accept(&ahead, "="))
		length = skip_word(&ahead);
	return length >= SHORTEST_OP && scanner_accept(&ahead, "(");
}

unsigned long scanner_margin(struct scanner *scanner)
{
	unsigned long number = 0;
	struct scanner ahead;

	while (scanner_accept(scanner, ">"))
		;
	ahead = *scanner;
	for (; ahead.at < ahead.end && isdigit((unsigned char)*ahead.at); ahead.at++)
		number = MIN(10 * number + (*ahead.at - '0'), UINT32_MAX);
	if (!number || in_word(&ahead, false) || !scanner_at_call(&ahead))
		return 0;
	*scanner = ahead;
	return number;
}

/* Each record of the binary form starts with such a byte, and UTF-8 has none. */
static bool is_lone_high_byte(const struct scanner *scanner, const char *at)
{
	return *at & 0x80 && (at == scanner->line_start || !(at[-1] & 0x80)) &&
	       (at + 1 == scanner->end || !(at[1] & 0x80));
}

bool is_program_text(const char *data, size_t size)
{
	struct scanner scanner;
	bool has_call = false;

	for (scanner_start(&scanner, data, size, NULL); scanner.at < scanner.end;
	     scanner_next_line(&scanner)) {
		scanner_margin(&scanner);
		has_call |= scanner_at_call(&scanner);
		for (; !scanner_line_done(&scanner); scanner.at++)
			if ((iscntrl((unsigned char)*scanner.at) && *scanner.at != '\033') ||
			    is_lone_high_byte(&scanner, scanner.at))
				return false;
	}
	return has_call;
}

bool scanner_unknown(struct scanner *scanner, const struct word *word, const char *what,
		     const struct nearest *nearest)
{
	if (!nearest->best)
		return scanner_fail(scanner, word->place, "unknown %s '%s'", what, word->text);
	return scanner_fail(scanner, word->place, "unknown %s '%s'; did you mean '%s'?", what,
			    word->text, nearest->best);
}

bool word_is(const struct word *word, const char *text)
{
	return !strcasecmp(word->text, text);
}

bool word_is_number(const struct word *word)
{
	return isdigit((unsigned char)word->text[word->text[0] == '-']);
}

bool scanner_number(struct scanner *scanner, const struct word *word, unsigned int bits,
		    uint64_t *value)
{
	static const char units[] = "kmg";
	bool negative = word->text[0] == '-';
	const char *digits = word->text + negative, *unit;
	uint64_t mask = bits < 64 ? BIT(bits) - 1 : UINT64_MAX;
	bool too_large;
	char *end;

	errno = 0;
	*value = strtoull(digits, &end, strncasecmp(digits, "0x", 2) ? 10 : 16);
	too_large = errno;
	unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
	if (unit) {
		too_large |= __builtin_mul_overflow(*value, BIT(10 * (unit - units + 1)), value);
		end++;
	}
	if (!word_is_number(word) || *end)
		return scanner_fail(scanner, word->place,
				    "'%s' is not a number: write 4096, 0x1000, 4K or -1",
				    word->text);
	if (too_large || *value > (negative ? mask / 2 + 1 : mask))
		return scanner_fail(scanner, word->place, "%s does not fit in %u bits", word->text,
				    bits);
	*value = (negative ? -*value : *value) & mask;
	return true;
}
