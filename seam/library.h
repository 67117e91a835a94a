/*
 * The libraries under test, as part of this executable.
 *
 * They keep global state: the fork range tree, the device list, settings read once. Putting their
 * variables back, and freeing what they allocated, makes the next program meet them as a new
 * process would. It also lets a program be abandoned in the middle of a library call.
 */
#ifndef SEAM_LIBRARY_H
#define SEAM_LIBRARY_H

#include "abi/event.h"

#define LIBRARY_DATA_RANGES 2

extern const char library_text_start[] __asm__("__start_verbsfuzz_text");
extern const char library_text_end[] __asm__("__stop_verbsfuzz_text");

static inline __attribute__((always_inline)) bool library_holds(uintptr_t pc)
{
	return pc >= (uintptr_t)library_text_start && pc < (uintptr_t)library_text_end;
}

struct range library_data(unsigned int index);

/* The first call takes the snapshot; later ones go back to it. */
void library_restore(void);

#endif
