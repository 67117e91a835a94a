/* What the executor itself asks of the libraries. */
#ifndef FUZZ_OPS_LIBRARY_H
#define FUZZ_OPS_LIBRARY_H

#include "abi/event.h"

/* Whether libibverbs keeps registered pages from a child process. */
bool library_tracks_fork(void);
/* Has libibverbs count a range as registered, as a provider does. Returns 0 if it did. */
int library_protect(struct range range);
/* Makes libibverbs let go of its devices, so that a leaked reference to one shows as a leak. */
void library_drop_devices(void);

#endif
