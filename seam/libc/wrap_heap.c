/* The functions of libc that allocate, as the libraries get them. See wrap.c. */
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "seam/frame.h"
#include "seam/libc/libc.h"
#include "seam/libc/wrap.h"
#include "seam/threads/threads.h"

static void *allocate(size_t size, size_t alignment, unsigned int flags)
{
	int saved = errno;
	void *pointer = seam_allocate(size, alignment, flags);

	errno = pointer ? saved : ENOMEM;
	return pointer;
}

WRAP(void *, malloc, size_t size)
{
	seam_note_libc_call("malloc");
	return seam.backend ? PAUSABLE(malloc, allocate(size, 0, 0)) : malloc(size);
}

WRAP(void *, calloc, size_t count, size_t size)
{
	size_t bytes;

	seam_note_libc_call("calloc");
	if (!seam.backend)
		return calloc(count, size);
	if (__builtin_mul_overflow(count, size, &bytes))
		bytes = SIZE_MAX;
	return PAUSABLE(calloc, allocate(bytes, 0, ALLOCATE_ZEROED));
}

static void *reallocate(void *pointer, size_t size)
{
	int saved = errno;

	pointer = seam_reallocate(pointer, size);
	errno = pointer ? saved : ENOMEM;
	return pointer;
}

WRAP(void *, realloc, void *pointer, size_t size)
{
	seam_note_libc_call("realloc");
	return reallocate(pointer, size);
}

/* POSIX says that it leaves errno alone, but glibc's sets it on failure. */
WRAP(int, posix_memalign, void **result, size_t alignment, size_t size)
{
	void *pointer;

	seam_note_libc_call("posix_memalign");
	if (alignment < sizeof(void *) || alignment & (alignment - 1))
		return EINVAL;
	pointer = PAUSABLE(posix_memalign, allocate(size, alignment, 0));
	if (!pointer)
		return ENOMEM;
	*result = pointer;
	return 0;
}

WRAP(void *, memalign, size_t alignment, size_t size)
{
	seam_note_libc_call("memalign");
	return allocate(size, power_of_two_above(MAX(alignment, sizeof(void *))), 0);
}

WRAP(void, free, void *pointer)
{
	int saved = errno;

	pause_point(PAUSE_free, true);
	if (seam.backend)
		seam_free(pointer, 0);
	else
		free(pointer);
	pause_point(PAUSE_free, false);
	errno = saved;
}

static char *copy_text(const char *text, size_t limit)
{
	size_t length = strnlen(text, limit);
	char *copy = allocate(length + 1, 0, ALLOCATE_ZEROED);

	return copy ? memcpy(copy, text, length) : NULL;
}

WRAP(char *, strndup, const char *text, size_t limit)
{
	seam_note_libc_call("strndup");
	return copy_text(text, limit);
}

WRAP(char *, strdup, const char *text)
{
	seam_note_libc_call("strdup");
	return copy_text(text, strlen(text));
}

static int format_text(char **result, const char *format, va_list arguments)
{
	char *text, first_try[256];
	va_list again;
	int length;

	va_copy(again, arguments);
	length = vsnprintf(first_try, sizeof(first_try), format, arguments);
	text = length < 0 ? NULL : allocate(length + 1, 0, 0);
	if (text && (size_t)length < sizeof(first_try))
		memcpy(text, first_try, length + 1);
	else if (text)
		vsnprintf(text, length + 1, format, again);
	va_end(again);
	if (!text)
		return -1;
	*result = text;
	return length;
}

WRAP(int, vasprintf, char **result, const char *format, va_list arguments)
{
	seam_note_libc_call("vasprintf");
	return format_text(result, format, arguments);
}

WRAP(int, asprintf, char **result, const char *format, ...)
{
	va_list arguments;
	int length;

	seam_note_libc_call("asprintf");
	va_start(arguments, format);
	length = format_text(result, format, arguments);
	va_end(arguments);
	return length;
}

/* libc would make the line with a malloc() that the heap's ledger never sees. */
WRAP(ssize_t, getdelim, char **line, size_t *capacity, int delimiter, FILE *stream)
{
	size_t length = 0;
	int next = 0;

	seam_note_libc_call("getdelim");
	while (next != delimiter && (next = getc(stream)) != EOF) {
		if (!*line || length + 2 > *capacity) {
			char *longer = reallocate(*line, 2 * length + 120);

			if (!longer)
				return -1;
			*line = longer;
			*capacity = 2 * length + 120;
		}
		(*line)[length++] = (char)next;
		(*line)[length] = '\0';
	}
	return length ? (ssize_t)length : -1;
}
ALIAS(__getdelim, getdelim);

WRAP(ssize_t, getline, char **line, size_t *capacity, FILE *stream)
{
	return wrapped_getdelim(line, capacity, '\n', stream);
}

WRAP(char *, realpath, const char *path, char *target)
{
	char resolved[PATH_MAX];
	int length = SYSTEM_CALL(seam_read_link(path, true, resolved, sizeof(resolved) - 1));

	seam_note_libc_call("realpath");
	if (length < 0)
		return NULL;
	resolved[length] = '\0';
	return target ? memcpy(target, resolved, length + 1) : copy_text(resolved, length);
}
