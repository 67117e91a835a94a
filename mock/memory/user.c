/* Pointers that lie within a request. */
#include <string.h>

#include "base/sanitizer.h"
#include "mock/memory/address_space.h"

int copy_to_user(uint64_t address, const void *from, size_t size)
{
	if (caller->memory->copy)
		return caller->memory->copy(caller, address, (void *)from, size, true) ? 0 :
											 -EFAULT;
	if (!address)
		return -EFAULT;
	memcpy(to_pointer(address), from, size);
	mark_initialised(to_pointer(address), size);
	return 0;
}

int copy_from_user(void *to, uint64_t address, size_t size)
{
	if (caller->memory->copy)
		return caller->memory->copy(caller, address, to, size, false) ? 0 : -EFAULT;
	if (!address)
		return -EFAULT;
	memcpy(to, to_pointer(address), size);
	return 0;
}
