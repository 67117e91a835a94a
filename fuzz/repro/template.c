#include "fuzz/repro/template.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NAME_BYTES 64
#define MAY_BE_UNUSED "__attribute__((unused)) "

bool template_has_threads;

/* libc has the names of these two, and no call that takes one overlaps another. */
bool kind_is_global(enum kind kind)
{
	return template_has_threads && kind && kind != KIND_CONNECTION && kind != KIND_POLL;
}

bool kind_is_descriptor(enum kind kind)
{
	return !strcmp(kinds[kind].c_type ?: "", "int ");
}

static const struct call *call_at(int index)
{
	return &execution.program->calls[index];
}

const char *template_of(size_t index)
{
	return transcript_find(&transcripts[index], "") ?: call_at((int)index)->op->source;
}

/* Never the program's own names, which may mean something else in C. */
static void name_print(FILE *out, int index)
{
	enum kind kind = call_at(index)->op->makes;
	unsigned int ordinal = 1;

	for (int earlier = 0; earlier < index; earlier++)
		ordinal += call_at(earlier)->op->makes == kind &&
			   execution.steps[earlier].status != STATUS_SKIPPED;
	fprintf(out, ordinal > 1 ? "%s%u" : "%s", kinds[kind].prefix, ordinal);
}

static const char *take_name(const char *at, char name[NAME_BYTES])
{
	size_t length = 0;

	while (isalnum((unsigned char)at[length]) || at[length] == '_')
		length++;
	snprintf(name, NAME_BYTES, "%.*s", (int)length, at);
	return at + length;
}

static void constant_print(FILE *out, const struct argument *argument, uint64_t value,
			   const char *prefix)
{
	const struct constant *constant = argument->constants;

	while (constant->name && constant->value != value)
		constant++;
	if (argument->type == ARGUMENT_FLAGS)
		fputs(c_flags(value, argument->constants, prefix), out);
	else
		fprintf(out, "%s%s", constant->name ? prefix : "",
			constant->name ?: c_number(value));
}

/* @prefix is NULL for a plain number. */
static void argument_print(FILE *out, int index, int position, const char *prefix)
{
	const struct call *call = call_at(index);
	const struct argument *argument = &call->op->arguments[position];
	uint64_t value = !call_has(call, position) && argument->implied ?
				 transcripts[index].implied[position] :
				 call_value(call, position);
	bool in_python = call->op->areas == AREA_PYTHON;

	if (call_reference(call, position) >= 0)
		name_print(out, call_reference(call, position));
	else if (argument->type == ARGUMENT_OBJECT)
		fputs(in_python ? "None" : kind_is_descriptor(argument->kind) ? "-1" : "NULL", out);
	else if (prefix)
		constant_print(out, argument, value, prefix);
	else if (in_python)
		fprintf(out, "%" PRIu64, value);
	else
		fputs(c_number(value), out);
}

static void expand(FILE *out, int index, const char *at);

static void named_print(FILE *out, int index, const char *name, const char *prefix)
{
	const char *bound = transcript_find(&transcripts[index], name);
	int position = op_argument_index(call_at(index)->op, name);

	assert(bound || position >= 0);
	if (bound)
		expand(out, index, bound);
	else
		argument_print(out, index, position, prefix);
}

/* @at is just past the '$'. Returns what follows the placeholder. */
static const char *placeholder_print(FILE *out, int index, const char *at)
{
	char sign = strchr("=.{", *at) ? *at++ : '\0', name[NAME_BYTES] = "", second[NAME_BYTES];
	const struct call *call = call_at(index);

	at = sign == '=' ? at : take_name(at, name);
	if (sign == '.') {
		fprintf(out, "%s_%d", name, index + 1);
	} else if (sign == '{') {
		at = take_name(at + 1, second) + 1;
		named_print(out, call_reference(call, op_argument_index(call->op, name)), second,
			    NULL);
	} else if (sign == '=' || !strcmp(name, "new")) {
		fputs(sign || kind_is_global(call->op->makes) ? "" : kinds[call->op->makes].c_type,
		      out);
		name_print(out, index);
	} else if (isdigit((unsigned char)*name)) { /* from c_variable() */
		name_print(out, (int)strtol(name, NULL, 10));
	} else if (*at == '{') {
		at = take_name(at + 1, second) + 1;
		named_print(out, index, name, second);
	} else {
		named_print(out, index, name, NULL);
	}
	return at;
}

static void expand(FILE *out, int index, const char *at)
{
	bool is_declared = kind_is_global(call_at(index)->op->makes);

	while (*at) {
		if (is_declared && !strncmp(at, "$new;\n", strlen("$new;\n")))
			at += strlen("$new;\n");
		else if (is_declared &&
			 !strncmp(at, MAY_BE_UNUSED "$new", strlen(MAY_BE_UNUSED "$new")))
			at += strlen(MAY_BE_UNUSED);
		else if (*at == '$')
			at = placeholder_print(out, index, at + 1);
		else
			fputc(*at++, out);
	}
}

char *template_expand(const char *template, size_t index)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		abort();
	expand(out, (int)index, template);
	fclose(out);
	return text;
}
