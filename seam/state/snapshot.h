/*
 * Snapshots: a program's state between two calls, from which another program can go on.
 *
 * A snapshot is a copy of ranges of memory, which go back to the same addresses. Each module says
 * what its own are. A block from malloc() cannot come back once it is freed, so those made on the
 * way to a snapshot belong to it, and to free one only poisons it.
 */
#ifndef SEAM_STATE_SNAPSHOT_H
#define SEAM_STATE_SNAPSHOT_H

#include "base/util.h"

struct snapshot;

struct snapshot *snapshot_new(void);
/* Not while a program that has made or restored it is running. Takes NULL. */
void snapshot_free(struct snapshot *snapshot);

void snapshot_keep(struct snapshot *snapshot, const void *start, size_t size);
/* Which bytes of the range ASan lets be touched. It must start on 8 bytes. */
void snapshot_keep_poison(struct snapshot *snapshot, const void *start, size_t size);
/* Takes over a block from malloc(). */
void snapshot_own(struct snapshot *snapshot, void *block);

void snapshot_restore(const struct snapshot *snapshot);

#endif
