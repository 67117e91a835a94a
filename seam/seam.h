/*
 * The seam: the boundary between the libraries under test and libc.
 *
 * A *front end* redirects the libraries' calls to the functions of libc.h. Those inject faults,
 * keep the ledgers (ledgers.h), and pass the rest to a backend (backend.h). This header is for
 * whoever runs programs: it marks where a program begins and ends, and where the libraries' code
 * runs. frame.h does the same for each call.
 *
 * The harness gets its own memory and descriptors through libc.h as well. They are told from the
 * library's by whether a library call is under way, and are never subject to faults.
 */
#ifndef SEAM_SEAM_H
#define SEAM_SEAM_H

#include "seam/frame.h"

/* Starts a program, of one process with one thread. */
void seam_begin(const struct backend *backend, const struct settings *settings);
/* From the start of a program to the place where @snapshot is taken; NULL from there on. */
void seam_record(struct snapshot *snapshot);
/*
 * Between two calls: adds the libraries, the ledgers and the backend to the snapshot that was
 * recorded. It can then be restored after any seam_begin(). False if something cannot be kept.
 */
bool seam_save(struct snapshot *snapshot);
/* Reports whatever the libraries still hold. Call it once everything has been released. */
void seam_check_leaks(void);
/* Drops everything and resets the libraries. Safe after unwinding from anywhere. */
void seam_end(void);
/* For headers/assert.h. */
int seam_excuses_assertion(void);

/* Brackets the library's code. @frame is the caller's own frame address. */
void seam_enter_library(const void *frame, bool faultable);
void seam_leave_library(void);

#endif
