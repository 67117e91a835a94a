/*
 * The fake kernel: a backend that answers in this process, as Linux would.
 *
 * It validates requests as the kernel does and in the kernel's order. What it has no model of it
 * refuses, and counts. Its records live in the seam's pool, so a program's end frees them all.
 * Comments name the kernel function whose behaviour a piece models.
 */
#ifndef MOCK_MOCK_H
#define MOCK_MOCK_H

#include "seam/backend.h"

extern const struct backend mock_backend;

#endif
