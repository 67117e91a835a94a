/*
 * Helpers are the C that ops and their reproducers share. The ops include these headers, and
 * `repro` pastes from them (fuzz/repro/helpers.c), so they may use nothing of verbsfuzz.
 */
#ifndef FUZZ_HELPERS_COMMON_H
#define FUZZ_HELPERS_COMMON_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* What a library is given to hand back, and must never follow. */
#define COOKIE ((void *)0xc00c1e)

/* The library may not read padding, nor a member that a mask leaves out. */
#define DIRTY(variable) memset(&(variable), 0xa5, sizeof(variable))

#endif
