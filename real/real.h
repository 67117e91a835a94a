/*
 * The real backend: passes the seam through to the kernel that this process runs on.
 *
 * Each program must have a process of its own, whose end releases all that the program left.
 */
#ifndef REAL_REAL_H
#define REAL_REAL_H

#include "real/host.h"
#include "seam/backend.h"

extern const struct backend real_backend;

/* @cap is the most that one program may allocate, in bytes. */
void real_use(const struct choice *choice, uint64_t cap);
/* Refuses something in the kernel's stead. Returns @error. @reason must last. */
int real_decline(int error, const char *reason);

/* log.c: the kernel's messages since the previous call. NULL if they may not be read. */
const char *kernel_log_read(void);
/* Has the kernel look for corruption in every slab cache. It logs what it finds. */
void kernel_check_slabs(void);

#endif
