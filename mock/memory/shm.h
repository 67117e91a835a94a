/* System V shared memory, as far as one process can tell. */
#ifndef MOCK_MEMORY_SHM_H
#define MOCK_MEMORY_SHM_H

#include <stddef.h>

int shm_get(size_t size, int flags);
int shm_attach(int id, void **address);
int shm_detach(void *address);
int shm_remove(int id);

#endif
