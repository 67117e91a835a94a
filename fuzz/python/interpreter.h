/* The embedded Python, for call.c. It starts with the process. */
#ifndef FUZZ_PYTHON_INTERPRETER_H
#define FUZZ_PYTHON_INTERPRETER_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "fuzz/python/python.h"

extern PyObject *python_globals;
/* Pairs of texts: where an exception could not be raised, and what it was. */
extern PyObject *python_unraisable;

/* Runs statements of our own, and ends the process if they fail. */
void python_run(const char *statements);

#endif
