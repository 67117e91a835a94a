#include "fuzz/program/op.h"

#include <assert.h>
#include <ctype.h>

extern const struct op *const first_op[] __asm__("__start_verbsfuzz_ops");
extern const struct op *const end_op[] __asm__("__stop_verbsfuzz_ops");

extern const struct kind_description *const first_kind[] __asm__("__start_verbsfuzz_kinds");
extern const struct kind_description *const end_kind[] __asm__("__stop_verbsfuzz_kinds");

struct kind_description kinds[KIND_COUNT];

static const struct op *by_number[OP_NUMBERS];
static const struct op *following[OP_NUMBERS]; /* the first op with that number or a higher one */
static const struct op *makers[KIND_COUNT], *destroyers[KIND_COUNT], *unimporters[KIND_COUNT];
static const struct op *checkers[KIND_COUNT];

static void index_kinds(void)
{
	for (const struct kind_description *const *entry = first_kind; entry < end_kind; entry++) {
		kinds[(*entry)->kind] = **entry;
		makers[(*entry)->kind] = op_by_name((*entry)->maker ?: "");
		checkers[(*entry)->kind] = op_by_name((*entry)->checker ?: "");
	}
	for_each_op(op) {
		const struct argument *first = op->arguments;

		if (op->makes && !makers[op->makes])
			makers[op->makes] = op;
		if (first->use & USE_ENDS && !kinds[first->kind].outlasts &&
		    !destroyers[first->kind])
			destroyers[first->kind] = op;
		if (first->use & USE_UNIMPORTS && !unimporters[first->kind])
			unimporters[first->kind] = op;
	}
}

__attribute__((constructor)) static void index_ops(void)
{
	for (const struct op *const *entry = first_op; entry < end_op; entry++) {
		assert(!by_number[(*entry)->number]);
		by_number[(*entry)->number] = *entry;
	}
	for (unsigned int number = OP_NUMBERS - 1; number--;)
		following[number] = by_number[number] ?: following[number + 1];
	index_kinds();
}

const struct op *op_by_number(unsigned int number)
{
	return number < OP_NUMBERS ? by_number[number] : NULL;
}

const struct op *op_next(const struct op *op)
{
	return following[op ? op->number + 1 : 0];
}

/* This runs for most calls, and ASan's strcasecmp() is slow. */
static bool is_named(const char *own, const char *name)
{
	for (; tolower((unsigned char)*own) == tolower((unsigned char)*name); own++, name++)
		if (!*own)
			return true;
	return false;
}

const struct op *op_by_name(const char *name)
{
	for_each_op(op)
		if (is_named(op->name, name))
			return op;
	return NULL;
}

int op_argument_index(const struct op *op, const char *name)
{
	/* An op's own code names its arguments with the very strings of its description. */
	for_each_argument(i, op)
		if (op->arguments[i].name == name)
			return (int)i;
	for_each_argument(i, op)
		if (is_named(op->arguments[i].name, name) ||
		    (op->arguments[i].alias && is_named(op->arguments[i].alias, name)))
			return (int)i;
	return -1;
}

const struct op *kind_maker(enum kind kind)
{
	return makers[kind];
}

const struct op *kind_destroyer(enum kind kind)
{
	return destroyers[kind];
}

const struct op *kind_checker(enum kind kind)
{
	return checkers[kind];
}

const struct op *kind_unimporter(enum kind kind)
{
	return unimporters[kind];
}
