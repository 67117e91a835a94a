/* Requests to the connection manager. Each is a write() that starts with the number of a command.
 */
#ifndef ABI_CM_H
#define ABI_CM_H

#include "base/util.h"

#define CM_NODE "/dev/infiniband/rdma_cm"
#define CM_WRITE_EVENT 24 /* a command that older headers lack */

const char *cm_command_name(const void *data, size_t size);
/* Whether the kernel can fail it for lack of memory. */
bool cm_command_allocates(const void *data, size_t size);

#endif
