/* Under `exec`, all code but our own is under test. */
#include "seam/state/library.h"

#include "exec/gate.h"

/* The linker's names for where this library starts, and where its code ends. */
extern const char own_start[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
extern const char own_end[] __asm__("__etext") __attribute__((visibility("hidden")));

bool library_holds(uintptr_t pc)
{
	return pc < (uintptr_t)own_start || pc >= (uintptr_t)own_end;
}

void library_restore(void)
{
}

struct range library_data(unsigned int index)
{
	(void)index;
	return (struct range){};
}

/* The command names functions, since it can read debugging information. */
const char *symbol_name(uintptr_t pc)
{
	(void)pc;
	return UNNAMED;
}
