/* Formatted text, for every layer. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/util.h"

/* The caller frees the result. */
PRINTF_LIKE(1, 2) static inline char *text_of(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		abort();
	va_end(arguments);
	return text;
}

#endif
