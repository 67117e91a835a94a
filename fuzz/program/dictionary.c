/*
 * The words that an engine should try inserting, made from the ops' descriptions alone.
 * Each is one step away from a default call, since blind mutation seldom gets two bytes right.
 */
#include "fuzz/program/writer.h"

/* How many points of each kind a call is likely to have. */
static const uint8_t likely_points[FAULT_KIND_COUNT] = { [FAULT_ALLOC] = 3,
							 [FAULT_IOCTL] = 3,
							 [FAULT_MMAP] = 1,
							 [FAULT_MADVISE] = 1,
							 [FAULT_OPEN] = 1 };
#define MOST_POINTS 12

static word_taker *take;

static void offer(const struct writer *writer)
{
	take(writer->bytes, writer->size);
}

/* Adds a call with all its defaults, up to @argument. */
static struct writer with_call(struct writer writer, const struct op *op, unsigned int argument)
{
	put_format(&writer, op->arguments[argument].format);
	put_op(&writer, op);
	while (argument--)
		put_byte(&writer, 0);
	return writer;
}

/* The call with @value for one argument; and then @next, if there is one. */
static void offer_value(const struct op *op, unsigned int index, uint64_t value,
			const struct op *next)
{
	struct writer writer = with_call((struct writer){}, op, index);

	put_value(&writer, &op->arguments[index], value & argument_mask(&op->arguments[index]));
	if (next)
		put_op(&writer, next);
	offer(&writer);
}

static void offer_argument(const struct op *op, unsigned int index)
{
	static const uint64_t edges[] = { 0, PAGE_BYTES, BIT(31), -1ULL };
	const struct argument *argument = &op->arguments[index];
	struct writer writer = with_call((struct writer){}, op, index);

	if (argument->use & (USE_OPTIONAL | USE_NULLABLE)) {
		put_byte(&writer, argument->use & USE_OPTIONAL ? 1 : SHORT_NULL);
		offer(&writer);
	}
	for (const struct constant *named = argument->constants; named && named->name; named++)
		offer_value(op, index,
			    named->value ^
				    (argument->type == ARGUMENT_FLAGS ? argument->fallback : 0),
			    NULL);
	for (size_t i = 0;
	     !argument->constants && argument->type != ARGUMENT_OBJECT && i < ARRAY_SIZE(edges);
	     i++)
		if (argument->bits > 8 || !edges[i])
			offer_value(op, index, edges[i], NULL);
}

/* A length and an offset that add up to more than 64 bits hold. */
static void offer_wrapping_range(const struct op *op)
{
	int length = op_argument_index(op, "length"), offset = op_argument_index(op, "offset");
	struct writer writer;

	if (length < 0 || offset < length)
		return;
	writer = with_call((struct writer){}, op, length);
	put_value(&writer, &op->arguments[length], 16);
	while (++length < offset)
		put_byte(&writer, 0);
	put_value(&writer, &op->arguments[offset], -4ULL);
	offer(&writer);
}

/* @op after each choice that the makers of its objects have: a GPU's driver, a window's type. */
static void offer_makers(const struct op *op, const struct op *user)
{
	for_each_argument(i, user) {
		const struct argument *argument = &user->arguments[i];

		if (argument->type == ARGUMENT_OBJECT && !(argument->use & USE_OPTIONAL))
			offer_makers(op, kind_maker(argument->kind));
		for (const struct constant *named = argument->constants;
		     user != op && argument->type == ARGUMENT_CHOICE && named->name; named++)
			if (named->value != argument->fallback && user->makes != KIND_QP)
				offer_value(user, i, named->value, op);
	}
}

static void offer_faults(struct writer before, bool is_alone)
{
	for (struct fault fault = {}; fault.kind < FAULT_KIND_COUNT; fault.kind++) {
		for (fault.nth = 1;
		     fault.nth <= (is_alone ? MOST_POINTS : likely_points[fault.kind]);
		     fault.nth++) {
			for (int persistent = 0; persistent <= is_alone; persistent++) {
				struct writer writer = before;

				fault.persistent = persistent;
				put_fault(&writer, &fault);
				offer(&writer);
			}
		}
	}
}

static void offer_threads(void)
{
	struct pause pause = {};

	for (unsigned int thread = 1; thread < MAX_THREADS; thread++) {
		struct writer writer = {};

		put_thread(&writer, thread);
		offer(&writer);
	}
	for (; pause.function < PAUSE_FUNCTION_COUNT; pause.function++) {
		for (pause.nth = 1; pause.nth <= 2; pause.nth++) {
			struct writer writer = {};

			put_thread(&writer, 1);
			put_pause(&writer, &pause);
			offer(&writer);
		}
	}
}

void dictionary_list(unsigned int areas, word_taker *taker)
{
	take = taker;
	for_each_op(op) {
		struct writer plain = with_call((struct writer){}, op, 0);

		if (!op->run || !(op->areas & areas))
			continue;
		offer(&plain);
		for_each_argument(i, op)
			offer_argument(op, i);
		offer_wrapping_range(op);
		offer_makers(op, op);
		if (op->convention != RETURNS_FROM_KERNEL && op->convention != RETURNS_NOTHING)
			offer_faults(plain, false);
	}
	offer_faults((struct writer){}, true);
	if (areas & AREA_THREADS)
		offer_threads();
	for (enum setting_id id = 0; id < SETTING_COUNT; id++) {
		for (uint64_t value = 0;
		     value <= (setting_table[id].words ? setting_maximum(id) : 1); value++) {
			struct writer writer = {};

			put_setting(&writer, id, value);
			offer(&writer);
		}
	}
}
