/*
 * Filling a struct for the library, member by member, so that all the rest of it stays dirty. A
 * reproducer gets the same lines. @pointer is a plain name, which its temporary takes.
 */
#ifndef FUZZ_OPS_FILL_H
#define FUZZ_OPS_FILL_H

#include "fuzz/executor/step.h"
#include "fuzz/helpers/common.h"

#define FILL(type, pointer)                                                      \
	do {                                                                     \
		struct type *checked_ = (pointer);                               \
		DIRTY(*checked_);                                                \
		SAY("struct " #type " $." #pointer ";\nDIRTY($." #pointer ");"); \
	} while (0)

/* The rest is a format and its arguments: @value as a template. */
#define SET_AS(pointer, member, value, format, ...)                             \
	do {                                                                    \
		(pointer)->member = (value);                                    \
		SAY("$." #pointer "." #member " = " format ";", ##__VA_ARGS__); \
	} while (0)

#define SET(pointer, member, value) \
	SET_AS(pointer, member, value, "%s", c_number((pointer)->member))
#define SET_POINTER(pointer, member, value) \
	SET_AS(pointer, member, value, "%s", c_pointer((pointer)->member))
#define SET_FLAGS(pointer, member, value, constants, prefix) \
	SET_AS(pointer, member, value, "%s", c_flags((pointer)->member, constants, prefix))

#endif
