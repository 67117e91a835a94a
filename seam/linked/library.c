/*
 * The libraries keep global state: the fork range tree, the device list, settings read once.
 * Putting their variables back resets it, and lets a program be abandoned inside a library call.
 */
#include "seam/state/library.h"

#include <stdlib.h>

#include "base/sanitizer.h"

extern char data_start[] __asm__("__start_verbsfuzz_data");
extern char data_end[] __asm__("__stop_verbsfuzz_data");
extern char bss_start[] __asm__("__start_verbsfuzz_bss");
extern char bss_end[] __asm__("__stop_verbsfuzz_bss");

#define DATA_RANGES 2

static char *snapshots[DATA_RANGES];

struct range library_data(unsigned int index)
{
	if (index >= DATA_RANGES)
		return (struct range){};
	if (index)
		return (struct range){ (uintptr_t)bss_start,
				       (uintptr_t)bss_end - (uintptr_t)bss_start };
	return (struct range){ (uintptr_t)data_start, (uintptr_t)data_end - (uintptr_t)data_start };
}

/* The first call takes the snapshot; later ones go back to it. */
void library_restore(void)
{
	for (unsigned int i = 0; i < DATA_RANGES; i++) {
		struct range data = library_data(i);

		if (snapshots[i]) {
			copy_unchecked(to_pointer(data.start), snapshots[i], data.length);
			continue;
		}
		snapshots[i] = malloc(data.length);
		if (!snapshots[i])
			abort();
		copy_unchecked(snapshots[i], to_pointer(data.start), data.length);
	}
}
