#include "exec/records.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>

#include "exec/raw.h"

#define RECORD_BYTES (128 << 10)

void record_add(struct record *record, const char *format, ...)
{
	size_t room = RECORD_BYTES - record->used, length;
	va_list arguments;

	if (record->text == MAP_FAILED)
		return;
	va_start(arguments, format);
	length = vsnprintf(record->text + record->used, room, format, arguments);
	va_end(arguments);
	record->used += MIN(length, room - 1);
}

void record_begin(struct record *record, const char *kind)
{
	*record = (struct record){ mmap(NULL, RECORD_BYTES, PROT_READ | PROT_WRITE,
					MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) };
	record_add(record, "{\"record\":\"%s\"", kind);
}

void record_text(struct record *record, const char *key, const char *text)
{
	record_add(record, ",\"%s\":\"", key);
	for (const unsigned char *at = (const unsigned char *)text; *at; at++)
		record_add(record, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
	record_add(record, "\"");
}

void record_site(struct record *record, const char *key, site_t site)
{
	if (site)
		record_add(record, ",\"%s\":\"%" PRIx64 "\"", key, site);
}

void record_finish(struct record *record, const char *folder, struct exec_board *board)
{
	size_t length;
	long fd, written;

	if (record->text == MAP_FAILED) {
		board->lost = ENOMEM;
		return;
	}
	record_add(record, "}\n");
	length = record->used;
	record_add(record, "%s/records", folder);
	fd = RAW(open, record->text + length, O_WRONLY | O_APPEND | O_CLOEXEC);
	written = fd < 0 ? fd : RAW(write, fd, record->text, length);
	if (written != (long)length)
		board->lost = written < 0 ? (int)-written : ENOSPC;
	RAW(close, fd);
	munmap(record->text, RECORD_BYTES);
}
