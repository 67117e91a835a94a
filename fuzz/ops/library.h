/* What the executor itself asks of the libraries. */
#ifndef FUZZ_OPS_LIBRARY_H
#define FUZZ_OPS_LIBRARY_H

#include <stdbool.h>

/* Whether libibverbs keeps registered pages from a child process. */
bool library_tracks_fork(void);
/* Makes libibverbs let go of its devices, so that a leaked reference to one shows as a leak. */
void library_drop_devices(void);

#endif
