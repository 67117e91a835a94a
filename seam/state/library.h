/*
 * Where the libraries under test lie in this process. Each front end has its own answer:
 * linked/ for libraries that are part of the executable, preload/ for shared objects.
 */
#ifndef SEAM_STATE_LIBRARY_H
#define SEAM_STATE_LIBRARY_H

#include "abi/event.h"

#ifdef SEAM_PRELOAD
#define LIBRARY_KEEPS_FRAME_POINTERS false

bool library_holds(uintptr_t pc);
#else
#define LIBRARY_KEEPS_FRAME_POINTERS true

extern const char library_text_start[] __asm__("__start_verbsfuzz_text");
extern const char library_text_end[] __asm__("__stop_verbsfuzz_text");

static inline __attribute__((always_inline)) bool library_holds(uintptr_t pc)
{
	return pc >= (uintptr_t)library_text_start && pc < (uintptr_t)library_text_end;
}
#endif

/* The ranges that hold their variables; an empty one follows the last. */
struct range library_data(unsigned int index);

/* Makes the next program meet the libraries as a new process would. */
void library_restore(void);

#endif
