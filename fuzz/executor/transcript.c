#include "fuzz/executor/transcript.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

bool transcribing;
struct transcript transcripts[MAX_STEPS];

/* The texts outlive the program, and so its pool. */
static struct block {
	struct block *earlier;
	char bytes[];
} * blocks;

static void *keep(size_t size)
{
	struct block *block = calloc(1, sizeof(*block) + size);

	if (!block)
		abort();
	block->earlier = blocks;
	blocks = block;
	return block->bytes;
}

PRINTF_LIKE(1, 0) static const char *keep_text(const char *format, va_list arguments)
{
	char *text, *kept;

	if (vasprintf(&text, format, arguments) < 0)
		abort();
	kept = memcpy(keep(strlen(text) + 1), text, strlen(text));
	free(text);
	return kept;
}

PRINTF_LIKE(1, 2) static const char *c_text(const char *format, ...)
{
	va_list arguments;
	const char *text;

	va_start(arguments, format);
	text = keep_text(format, arguments);
	va_end(arguments);
	return text;
}

void transcripts_clear(void)
{
	while (blocks) {
		struct block *block = blocks;

		blocks = block->earlier;
		free(block);
	}
	memset(transcripts, 0, sizeof(transcripts));
}

void transcript_enter(void)
{
	transcripts[current->index].entered = true;
}

void transcript_imply(unsigned int argument, uint64_t value)
{
	transcripts[current->index].implied[argument] = value;
}

void transcript_add(const char *name, const char *format, ...)
{
	struct transcript *transcript = &transcripts[current->index];
	struct said **end = &transcript->said;
	va_list arguments;

	while (*end)
		end = &(*end)->next;
	*end = keep(sizeof(**end));
	va_start(arguments, format);
	**end = (struct said){ name, keep_text(format, arguments), transcript->entered };
	va_end(arguments);
}

const char *transcript_find(const struct transcript *transcript, const char *name)
{
	const char *text = NULL;

	for (const struct said *said = transcript->said; said; said = said->next)
		if (said->name && !strcmp(said->name, name))
			text = said->text;
	return text;
}

const char *c_variable(const struct object *object)
{
	return object ? c_text("$%d", object->call) : "NULL";
}

const char *c_number(uint64_t value)
{
	if (value > -BIT(16))
		return c_text("%" PRId64 "UL", (int64_t)value);
	return c_text(value > BIT(24) ? "%#" PRIx64 : "%" PRIu64, value);
}

/* A range may start a little outside its memory, but the memory that holds it comes first. */
const char *c_address(uint64_t value)
{
	for (uint64_t margin = 0; margin <= BIT(32); margin = (margin ?: 1) << 16) {
		for (int index = current->index; index--;) {
			const struct object *object = model_object(index);
			const struct resource *memory = object ? object->resource : NULL;
			int64_t offset = memory ? (int64_t)(value - (uintptr_t)memory->address) : 0;

			if (!memory || !memory->address || object->kind == KIND_MAPPING ||
			    offset + margin >= memory->length + 2 * margin)
				continue;
			if (!offset)
				return c_text("(uintptr_t)%s", c_variable(object));
			return c_text("(uintptr_t)%s %c %s", c_variable(object),
				      offset < 0 ? '-' : '+', c_number(llabs(offset)));
		}
	}
	return c_number(value);
}

const char *c_pointer(const void *pointer)
{
	for (int index = current->index; pointer && index--;) {
		const struct object *object = model_object(index);

		if (object && object->alive && object->pointer == pointer)
			return c_variable(object);
	}
	return pointer ? "COOKIE" : "NULL";
}

const char *c_flags(uint64_t value, const struct constant *constants, const char *prefix)
{
	const char *text = "";

	for (; constants->name; constants++) {
		if (!(value & constants->value))
			continue;
		text = c_text("%s%s%s%s", text, *text ? " | " : "", prefix, constants->name);
		value &= ~constants->value;
	}
	return value || !*text ? c_text("%s%s%s", text, *text ? " | " : "", c_number(value)) : text;
}
