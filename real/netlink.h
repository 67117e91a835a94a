/* What the real backend asks of the host's RDMA netlink. */
#ifndef REAL_NETLINK_H
#define REAL_NETLINK_H

#include <stdbool.h>

/* False too where there is no RDMA netlink, as for libibverbs. */
bool kernel_copies_on_fork(void);

#endif
