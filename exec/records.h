/*
 * Records: what the server and the clients tell the command. Each is a line of JSON whose "record"
 * says what kind it is, and is written at once, so that those of two processes never mix.
 *
 * A *site* is a number that stands for a stack. The client that has the stack writes it once, as a
 * "stack" record, and all other records give the number.
 */
#ifndef EXEC_RECORDS_H
#define EXEC_RECORDS_H

#include "exec/board.h"

typedef uint64_t site_t; /* 0 for none */

/* It needs no heap, and no lock. */
struct record {
	char *text;
	size_t used;
};

void record_begin(struct record *record, const char *kind);
PRINTF_LIKE(2, 3) void record_add(struct record *record, const char *format, ...);
void record_text(struct record *record, const char *key, const char *text);
void record_site(struct record *record, const char *key, site_t site);
void record_finish(struct record *record, const char *folder, struct exec_board *board);

#endif
