/*
 * What TSan is told of a program's threads. In other builds these do nothing.
 *
 * Passing control orders nothing. Calls are ordered only by the libraries' own locks, by what the
 * contract makes a caller order (borrows.h), and by the kernel and the device.
 */
#ifndef FUZZ_EXECUTOR_ORDER_H
#define FUZZ_EXECUTOR_ORDER_H

#include "fuzz/executor/borrows.h"
#include "seam/seam.h"

/* As a call starts, and each time that it goes on. */
void order_enter(const struct call *call);
/* Before and after all else that the call does. @result may be NULL. */
void order_begin_call(const struct borrows *borrows);
void order_end_call(const struct borrows *borrows, const struct object *result);
/* All threads have ended, or with @abandoned never will. */
void order_join(bool abandoned);

/* races.c: makes findings of what TSan has seen in the current call. */
void races_collect(void);

static inline bool is_device_address(const void *address)
{
	return seam.backend && seam.backend->is_io && seam.backend->is_io(address);
}

#endif
