/* Mappings: the processor's view of a dma-buf or of a GPU's buffer. */
#ifndef FUZZ_OPS_MAPPING_H
#define FUZZ_OPS_MAPPING_H

#include "fuzz/executor/step.h"
#include "fuzz/executor/store.h"

#define AREA_BUFFERS (AREA_DMABUF | AREA_DRM)

/* The state of a mapping's resource, if a library made it. */
struct mapper {
	int (*unmap)(void *buffer); /* gives 0 or a negative errno */
	void *buffer;
};

/* Maps all of @of, through @fd at @offset, as the caller's own. A template gets its $size. */
void map_directly(struct step *step, struct resource *of, int fd, uint64_t offset, bool writable);
/* Takes what a library's call gave as a writable mapping of all of @of. The op binds $unmap. */
void mapping_made(struct step *step, struct resource *of, void *address, struct mapper mapper);

/* Makes @result a dma-buf that holds the same bytes as @of. */
void shares_bytes(struct object *result, struct resource *of);

#endif
