/*
 * NVIDIA GPU memory, through the CUDA driver API. The library is loaded when it is first needed.
 * Each function gives NULL, or the call that failed and its code, valid until the next.
 */
#ifndef REAL_CUDA_H
#define REAL_CUDA_H

#include <stddef.h>

/* The driver packs smaller allocations together, off page boundaries, where none can export. */
#define GPU_PAGE_BYTES (2UL << 20)

/* Only the first call that succeeds does anything. */
const char *cuda_start(int ordinal);
/* A dma-buf of new memory, which lasts until the process ends. */
const char *cuda_export(size_t size, int *fd);
/* Tries both in a child process, since a process that has started CUDA cannot fork. */
const char *cuda_try(int ordinal);

#endif
