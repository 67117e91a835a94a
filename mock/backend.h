/* The fake kernel as a backend, for whoever needs nothing of its insides. */
#ifndef MOCK_BACKEND_H
#define MOCK_BACKEND_H

#include "seam/backend.h"

/* For a process whose whole address space is fake, as in a fuzz target. */
extern const struct backend mock_backend;

#endif
