/*
 * The binary form; docs/programs.md is its specification.
 *
 * A byte with its top bit set starts a record, and the bytes without it that follow are the
 * record's tokens. So a changed, added or lost byte harms one record only, and a splice works
 * anywhere. Whatever is missing takes its default, and whatever is unknown is passed over.
 *
 * What a format has added is unknown until a version record names that format, so the bytes that
 * an earlier input passed over never gain a meaning.
 */
#include "fuzz/program/contract.h"
#include "fuzz/program/writer.h"

enum {
	RECORD_OP = 0x80,     /* + its number */
	RECORD_FAR_OP = 0xe0, /* + the top bits of its number past the near ones; the rest follow */
	RECORD_SETTING = 0xe8,	 /* eight equal codes, so that mutation finds one */
	RECORD_FAULT = 0xf0,	 /* + its kind */
	RECORD_FAR_FAULT = 0xf8, /* of any kind, which is its first token */
	RECORD_THREAD = 0xf9,
	RECORD_PAUSE = 0xfa,
	RECORD_MAY_FAIL = 0xfe,
	RECORD_VERSION = 0xff, /* without one, the format is 1 */
};

#define NEAR_OPS (RECORD_FAR_OP - RECORD_OP)
#define NEAR_FAULTS (RECORD_FAR_FAULT - RECORD_FAULT)
#define DIGIT_BITS 6
#define DIGIT_MASK 0x3f
#define MORE_DIGITS 0x40

const uint64_t boundary_values[BOUNDARY_COUNT] = {
	0,	 0,	    1,	       2,	 3,	     4,	       7,
	8,	 15,	    16,	       31,	 32,	     33,       63,
	64,	 65,	    100,       127,	 128,	     255,      256,
	512,	 1000,	    1024,      2048,	 4092,	     4095,     4096,
	4097,	 4100,	    6144,      8191,	 8192,	     8193,     12288,
	16383,	 16384,	    16385,     20480,	 32767,	     32768,    32769,
	65535,	 65536,	    131072,    131073,	 1 << 20,    2 << 20,  (2 << 20) + 4096,
	4 << 20, 1 << 24,   INT32_MAX, BIT(31),	 UINT32_MAX, BIT(32),  BIT(40),
	BIT(47), INT64_MAX, BIT(63),   -8192ULL, -4096ULL,   -4095ULL, -4ULL,
	-1ULL,
};

/* A token of one byte is a shorthand, whose 0 is the default. A longer one is a literal. */
struct token {
	uint64_t value;
	bool literal;
};

struct reader {
	const uint8_t *at, *end;
	unsigned int format;
};

static_assert(OP_NUMBERS <= NEAR_OPS + ((RECORD_SETTING - RECORD_FAR_OP) << 7),
	      "each op has a record");

/* These give the first format that has something. Format 1 has ops 1 to 126, and 1000 to 1073. */
static unsigned int op_format(const struct op *op)
{
	return op->number <= 126 || (op->number >= 1000 && op->number <= 1073) ? 1 : 2;
}

static unsigned int setting_format(enum setting_id id)
{
	return id <= SETTING_DOORBELL_OFFSET ? 1 : 2;
}

/* The calls that have made each kind of object, oldest first. */
static struct {
	uint16_t calls[MAX_CALLS];
	size_t count;
} makers[KIND_COUNT];

static void forget_makers(void)
{
	for (enum kind kind = 0; kind < KIND_COUNT; kind++)
		makers[kind].count = 0;
}

static void note_maker(enum kind kind, size_t index)
{
	makers[kind].calls[makers[kind].count++] = index;
}

static bool has_token(const struct reader *reader)
{
	return reader->at < reader->end && *reader->at < RECORD_OP;
}

static struct token read_token(struct reader *reader)
{
	struct token token = {};

	for (unsigned int shift = 0; has_token(reader); shift = MIN(shift + DIGIT_BITS, 64)) {
		uint8_t byte = *reader->at++;

		if (shift < 64)
			token.value |= (uint64_t)(byte & DIGIT_MASK) << shift;
		if (!(byte & MORE_DIGITS))
			break;
		token.literal = true;
	}
	return token;
}

static uint64_t decode_value(const struct argument *argument, struct token token)
{
	if (token.literal)
		return token.value;
	if (argument->type == ARGUMENT_NUMBER)
		return boundary_values[token.value];
	if (argument->type == ARGUMENT_FLAGS)
		return argument->fallback ^ token.value;
	for (uint64_t i = 0; argument->constants[i].name; i++)
		if (i + 1 == token.value)
			return argument->constants[i].value;
	return token.value;
}

/* Reads no token from an empty reader, so that one gives a call with all its defaults. */
static bool decode_call(struct program *program, const struct op *op, struct reader *reader)
{
	static const uint8_t nothing[1];
	struct reader none = { nothing, nothing, reader->format };
	struct call call;

	call_init(&call, op);
	for_each_argument(i, op) {
		const struct argument *argument = &op->arguments[i];
		struct token token =
			read_token(argument->format <= reader->format ? reader : &none);
		bool is_default = !token.value && !token.literal;
		size_t *count = &makers[argument->kind].count;

		if (argument->type != ARGUMENT_OBJECT) {
			if (!is_default)
				call_set(&call, i,
					 decode_value(argument, token) & argument_mask(argument));
			continue;
		}
		if (argument->use & USE_OPTIONAL && is_default)
			continue;
		if (argument->use & USE_NULLABLE && !token.literal && token.value == SHORT_NULL) {
			call_set(&call, i, NULL_OBJECT);
			continue;
		}
		if (argument->use & USE_OPTIONAL && !token.literal)
			token.value--;
		if (!*count && !decode_call(program, kind_maker(argument->kind), &none))
			return false;
		/* Counted back from the newest, so that what comes before matters little. */
		call_set(&call, i, makers[argument->kind].calls[*count - 1 - token.value % *count]);
	}
	if (!program_insert(program, program->count, &call))
		return false;
	note_maker(op->makes, program->count - 1);
	return true;
}

static void decode_setting(struct settings *settings, struct reader *reader)
{
	uint64_t id = read_token(reader).value;
	struct token token = read_token(reader);

	if (id >= SETTING_COUNT || setting_format(id) > reader->format)
		return;
	if (!setting_table[id].words && !token.literal)
		token.value = boundary_values[token.value];
	if (token.value <= setting_maximum(id))
		settings_set(settings, id, token.value);
}

static void decode_fault(struct call *call, enum fault_kind kind, struct reader *reader)
{
	struct fault fault = { .kind = kind, .nth = read_token(reader).value % MAX_FAULT_NTH + 1 };
	uint64_t choice = read_token(reader).value;
	const int *errors = fault_errors(kind);

	for (uint64_t i = 0; errors[i]; i++)
		if (i + 1 == choice)
			fault.error = errors[i];
	fault.persistent = read_token(reader).value & 1;
	if (call->fault_count < MAX_FAULTS)
		call->faults[call->fault_count++] = fault;
}

static void decode_pause(struct call *call, struct reader *reader)
{
	struct pause pause = { read_token(reader).value % PAUSE_FUNCTION_COUNT };

	pause.nth = read_token(reader).value % MAX_PAUSE_NTH + 1;
	pause.before = read_token(reader).value & 1;
	if (op_sharing(call->op))
		call->pause = pause;
}

static const struct op *decode_op(unsigned int record, struct reader *reader)
{
	if (record < RECORD_FAR_OP)
		return op_by_number(record - RECORD_OP);
	return op_by_number(NEAR_OPS + ((record - RECORD_FAR_OP) << 7 |
					(has_token(reader) ? *reader->at++ : 0)));
}

void program_decode(struct program *program, const uint8_t *data, size_t size)
{
	struct reader reader = { data, data + MIN(size, MAX_BINARY_BYTES), 1 };
	struct call *last = NULL; /* faults belong to the record before them */

	program_clear(program);
	forget_makers();
	while (reader.at < reader.end) {
		unsigned int record = *reader.at++;

		if (record < RECORD_OP)
			continue;
		if (record < RECORD_SETTING) {
			const struct op *op = decode_op(record, &reader);

			last = op && op_format(op) <= reader.format &&
					       decode_call(program, op, &reader) ?
				       &program->calls[program->count - 1] :
				       NULL;
		} else if (record < RECORD_FAULT) {
			decode_setting(&program->settings, &reader);
		} else if (record < RECORD_FAR_FAULT && last) {
			decode_fault(last, record - RECORD_FAULT, &reader);
		} else if (record == RECORD_FAR_FAULT && last && reader.format > 1) {
			uint64_t kind = read_token(&reader).value;

			if (kind < FAULT_KIND_COUNT)
				decode_fault(last, kind, &reader);
		} else if (record == RECORD_THREAD && last && reader.format > 1) {
			last->thread = (read_token(&reader).value + 1) % MAX_THREADS;
		} else if (record == RECORD_PAUSE && last && reader.format > 1) {
			decode_pause(last, &reader);
		} else if (record == RECORD_MAY_FAIL && last) {
			last->expectation = EXPECT_ANY;
		} else if (record == RECORD_VERSION && has_token(&reader) &&
			   *reader.at == BINARY_FORMAT) {
			reader.format = BINARY_FORMAT;
		}
	}
	program_repair(program);
}

void put_byte(struct writer *writer, unsigned int byte)
{
	writer->bytes[writer->size++] = byte;
}

void put_format(struct writer *writer, unsigned int format)
{
	if (format <= MAX(writer->format, 1))
		return;
	put_byte(writer, RECORD_VERSION);
	put_byte(writer, format);
	writer->format = format;
}

static void put_literal(struct writer *writer, uint64_t value)
{
	do {
		put_byte(writer, MORE_DIGITS | (value & DIGIT_MASK));
		value >>= DIGIT_BITS;
	} while (value > DIGIT_MASK);
	put_byte(writer, value);
}

/* For tokens whose shorthand is the value itself. */
static void put_plain(struct writer *writer, uint64_t value)
{
	if (value < SHORT_NULL)
		put_byte(writer, value);
	else
		put_literal(writer, value);
}

void put_value(struct writer *writer, const struct argument *argument, uint64_t value)
{
	for (uint64_t shorthand = 1; shorthand <= DIGIT_MASK; shorthand++) {
		if ((decode_value(argument, (struct token){ .value = shorthand }) &
		     argument_mask(argument)) == value) {
			put_byte(writer, shorthand);
			return;
		}
	}
	put_literal(writer, value);
}

static void put_reference(struct writer *writer, const struct argument *argument,
			  uint64_t reference)
{
	size_t back = 0, count = makers[argument->kind].count;

	if (reference == NULL_OBJECT) {
		put_byte(writer, SHORT_NULL);
		return;
	}
	while (makers[argument->kind].calls[count - 1 - back] != reference)
		back++;
	if (back + 1 >= SHORT_NULL)
		put_literal(writer, back);
	else
		put_byte(writer, back + !!(argument->use & USE_OPTIONAL));
}

void put_fault(struct writer *writer, const struct fault *fault)
{
	const int *errors = fault_errors(fault->kind);
	unsigned int choice = 0;

	for (unsigned int i = 0; errors[i]; i++)
		if (errors[i] == fault->error)
			choice = i + 1;
	if (fault->kind < NEAR_FAULTS) {
		put_byte(writer, RECORD_FAULT + fault->kind);
	} else {
		put_format(writer, 2);
		put_byte(writer, RECORD_FAR_FAULT);
		put_plain(writer, fault->kind);
	}
	put_plain(writer, fault->nth - 1);
	put_byte(writer, choice);
	put_byte(writer, fault->persistent);
}

void put_thread(struct writer *writer, unsigned int thread)
{
	put_format(writer, 2);
	put_byte(writer, RECORD_THREAD);
	put_byte(writer, thread - 1);
}

void put_pause(struct writer *writer, const struct pause *pause)
{
	put_format(writer, 2);
	put_byte(writer, RECORD_PAUSE);
	put_byte(writer, pause->function);
	put_plain(writer, pause->nth - 1);
	put_byte(writer, pause->before);
}

void put_op(struct writer *writer, const struct op *op)
{
	put_format(writer, op_format(op));
	if (op->number < NEAR_OPS) {
		put_byte(writer, RECORD_OP + op->number);
	} else {
		put_byte(writer, RECORD_FAR_OP + ((op->number - NEAR_OPS) >> 7));
		put_byte(writer, (op->number - NEAR_OPS) & 0x7f);
	}
}

void put_setting(struct writer *writer, enum setting_id id, uint64_t value)
{
	put_format(writer, setting_format(id));
	put_byte(writer, RECORD_SETTING);
	put_plain(writer, id);
	(setting_table[id].words ? put_plain : put_literal)(writer, value);
}

static void put_call(struct writer *writer, const struct call *call)
{
	const struct op *op = call->op;

	for (unsigned int i = 0; call->given >> i; i++)
		put_format(writer, call_has(call, i) ? op->arguments[i].format : 0);
	put_op(writer, op);
	for (unsigned int i = 0; call->given >> i; i++) {
		if (!call_has(call, i))
			put_byte(writer, 0);
		else if (op->arguments[i].type == ARGUMENT_OBJECT)
			put_reference(writer, &op->arguments[i], call->values[i]);
		else
			put_value(writer, &op->arguments[i], call->values[i]);
	}
	for (unsigned int i = 0; i < call->fault_count; i++)
		put_fault(writer, &call->faults[i]);
	if (call->thread)
		put_thread(writer, call->thread);
	if (call->pause.nth)
		put_pause(writer, &call->pause);
	/* An expectation would be wrong as soon as it was mutated, so only the doubt is kept. */
	if (call->expectation != EXPECT_NOTHING && call->expectation != EXPECT_OK)
		put_byte(writer, RECORD_MAY_FAIL);
}

static bool flush(struct writer *writer, uint8_t *data, size_t size, size_t *used)
{
	if (writer->size > size - *used)
		return false;
	for (size_t i = 0; i < writer->size; i++)
		data[(*used)++] = writer->bytes[i];
	writer->size = 0;
	return true;
}

size_t program_encode(const struct program *program, uint8_t *data, size_t size)
{
	struct writer writer;
	size_t used = 0;

	writer.size = writer.format = 0;
	forget_makers();
	for (enum setting_id id = 0; id < SETTING_COUNT; id++) {
		if (!program->settings.given[id])
			continue;
		put_setting(&writer, id, program->settings.value[id]);
		if (!flush(&writer, data, size, &used))
			return used;
	}
	for (size_t index = 0; index < program->count; index++) {
		put_call(&writer, &program->calls[index]);
		if (!flush(&writer, data, size, &used))
			break;
		note_maker(program->calls[index].op->makes, index);
	}
	return used;
}
