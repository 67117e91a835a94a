/*
 * Reproducers: the latest execution, as a C file that needs nothing of verbsfuzz.
 *
 * Each op's template (template.h) gives its lines. A finding adds a way to show it (symptom.h), and
 * the functions that those lines call are pasted from fuzz/helpers/.
 */
#ifndef FUZZ_REPRO_REPRO_H
#define FUZZ_REPRO_REPRO_H

#include "fuzz/executor/executor.h"

#define MAX_INJECTED 8

/* A fault, in the terms of a program that sees only libc. */
struct injected {
	const char *function;
	unsigned int nth; /* of the library's calls of it, in this step */
	bool persistent;
	int error;
};

/* The faults that fired in a step. */
struct remembered {

	size_t injected_count;
	struct injected injected[MAX_INJECTED];
};

extern struct remembered remembered[MAX_STEPS];

/* remember.c: sets the observers for the next execution, or takes them away. */
void repro_observe(bool on);

/* source.c: @verdict may be NULL. */
void repro_print(FILE *out, const struct verdict *verdict);

/* What makes `verbsfuzz exec` give the same machine. */
void exec_options_print(FILE *out, const struct settings *settings);

/* script.c: the same, in Python, for a program that calls pyverbs. */
void script_print(FILE *out, const struct verdict *verdict);

/* helpers.c: prints the headers and the helpers that @body needs, and then @body. */
void helpers_print(FILE *out, const char *body);

/* headers.c: the #include lines for @code. */
void headers_print(FILE *out, const char *code);
/* Whether @code has the word @name of @length letters; one that ends in '*' is a prefix. */
bool code_uses(const char *code, size_t size, const char *name, size_t length);
/* Prints the compiler's arguments for a file whose text is @code. */
void build_line_print(FILE *out, const char *code);

#endif
