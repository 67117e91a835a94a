#include "mock/kernel.h"

#include <stdarg.h>
#include <stdio.h>

#include "mock/process.h"

PROGRAM_STATE struct kernel kernel;
PROGRAM_STATE struct process *caller;
const struct network *network;

int unmodelled(int error, const char *format, ...)
{
	va_list arguments;

	if (kernel.unmodelled++)
		return error;
	va_start(arguments, format);
	vsnprintf(kernel.first_unmodelled, sizeof(kernel.first_unmodelled), format, arguments);
	va_end(arguments);
	return error;
}
