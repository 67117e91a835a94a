/* The pieces of the binary form, for binary.c and dictionary.c. */
#ifndef FUZZ_PROGRAM_WRITER_H
#define FUZZ_PROGRAM_WRITER_H

#include "fuzz/program/program.h"

#define SHORT_NULL 0x3f

/* A call or two with their faults, or one setting. */
struct writer {
	uint8_t bytes[512];
	size_t size;
	unsigned int format; /* that it has named, or 0 */
};

static_assert(12 * MAX_ARGUMENTS + 8 * MAX_FAULTS + 8 <= 512, "the longest call fits a writer");

/* Names @format, unless the reader will already know it. */
void put_format(struct writer *writer, unsigned int format);
void put_byte(struct writer *writer, unsigned int byte);
void put_thread(struct writer *writer, unsigned int thread);
void put_pause(struct writer *writer, const struct pause *pause);
void put_op(struct writer *writer, const struct op *op);
void put_value(struct writer *writer, const struct argument *argument, uint64_t value);
void put_fault(struct writer *writer, const struct fault *fault);
void put_setting(struct writer *writer, enum setting_id id, uint64_t value);

#endif
