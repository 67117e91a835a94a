/* Splits a program's text into lines and words, and words its errors. */
#ifndef FUZZ_PROGRAM_SCANNER_H
#define FUZZ_PROGRAM_SCANNER_H

#include "base/nearest.h"
#include "fuzz/program/program.h"

#define MAX_WORD 63

struct scanner {
	const char *at, *end;
	const char *line_start;
	unsigned int line;
	struct parse_error *error;
};

struct word {
	const char *place;
	char text[MAX_WORD + 1];
};

/* Takes off a byte order mark. UTF-16 is narrowed into a buffer that the next call reuses. */
void scanner_start(struct scanner *scanner, const char *text, size_t size,
		   struct parse_error *error);
/* Whether only blanks and a comment are left on the line. */
bool scanner_line_done(struct scanner *scanner);
void scanner_next_line(struct scanner *scanner);
/*
 * Takes what a mail or a report puts before a line: '>' marks, and a call's number. Returns that
 * number, or 0.
 */
unsigned long scanner_margin(struct scanner *scanner);
/* Whether what follows starts as a call does. It takes nothing. */
bool scanner_at_call(const struct scanner *scanner);
/* Whether these bytes are text with a call in it, and so no program in the binary form. */
bool is_program_text(const char *data, size_t size);
/* Takes @symbol if it comes next. */
bool scanner_accept(struct scanner *scanner, const char *symbol);

/* These return false with the error filled in. @wanted says what should have been there. */
bool scanner_expect(struct scanner *scanner, const char *symbol, const char *wanted);
bool scanner_word(struct scanner *scanner, struct word *word, const char *wanted);
bool scanner_unexpected(struct scanner *scanner, const char *wanted);
bool scanner_number(struct scanner *scanner, const struct word *word, unsigned int bits,
		    uint64_t *value);
PRINTF_LIKE(3, 4)
bool scanner_fail(struct scanner *scanner, const char *place, const char *format, ...);
/* "unknown @what 'word'; did you mean ...?" */
bool scanner_unknown(struct scanner *scanner, const struct word *word, const char *what,
		     const struct nearest *nearest);

bool word_is(const struct word *word, const char *text);
bool word_is_number(const struct word *word);

/* header.c: a line of settings, whose keyword has been read */
bool is_setting_keyword(const struct word *word);
bool parse_settings(struct scanner *scanner, const struct word *keyword, struct settings *settings);

/* faults.c */
bool parse_pause(struct scanner *scanner, struct pause *pause);
/* @word stood before a colon. */
bool parse_thread(struct scanner *scanner, const struct word *word, uint8_t *thread);
bool parse_fault(struct scanner *scanner, struct fault *fault);
/* 0 if @word names no errno. */
int find_errno(const struct word *word, struct nearest *nearest);

#endif
