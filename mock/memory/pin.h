/*
 * Pins: memory that the device can reach, the kernel's struct ib_umem.
 *
 * A pin of the process's memory keeps the pages that were there when it was made, whatever is
 * unmapped or mapped at that address later. An on-demand one keeps nothing, and follows the page
 * table. A pin of a dma-buf holds the dma-buf.
 */
#ifndef MOCK_MEMORY_PIN_H
#define MOCK_MEMORY_PIN_H

#include "mock/files/dmabuf.h"

/* Pages that were taken from another process while they were pinned. Nobody has them any more. */
struct lost_pages {
	uint64_t start, end;
	const void *cause; /* for whoever has noted them */
	struct lost_pages *next;
};

struct pin {
	uint64_t start; /* an address, or an offset in @buffer */
	uint64_t length;
	bool writable;
	bool on_demand;
	struct buffer *buffer;
	struct dmabuf *dmabuf;
	const void *sharer;	 /* pins with the same one pay once for a page */
	char *view;		 /* of large memory, whose pages never move */
	char **kept;		 /* by page: where a page lies now, if it was unmapped */
	struct lost_pages *lost; /* in place of @kept */
	struct process *owner;	 /* of the memory, unless it is a buffer */
	struct list_node node;	 /* among its pins */
};

/* Whether these access flags let the device write: ib_access_writable(). */
bool access_is_writable(unsigned int access);

int pin_memory(struct pin **result, uint64_t address, uint64_t length, unsigned int access);
/* For a part of one page, which all such pins of @sharer count as locked only once. */
int pin_shared_page(struct pin **result, uint64_t address, uint64_t length, const void *sharer);
int pin_on_demand(struct pin **result, uint64_t address, uint64_t length, unsigned int access);
/* An importer that is not @movable needs an exporter that can pin. */
int pin_dmabuf(struct pin **result, int fd, uint64_t offset, uint64_t length, unsigned int access,
	       bool movable);
struct pin *pin_buffer(struct buffer *buffer, uint64_t offset, uint64_t length);
/* The memory that a request's buffer attribute names, or else the memory at @address. */
int pin_queue(struct pin **result, const struct uverbs_request *request, enum field attribute,
	      uint64_t address, uint64_t length, unsigned int access);
/* Whether the device would find the pages of this part of the pin. */
bool pin_reaches(const struct pin *pin, uint64_t offset, uint64_t length, bool writing);
/* Some that lie in this part of the pin; NULL if none do. */
const struct lost_pages *pin_lost_in(const struct pin *pin, uint64_t offset, uint64_t length);
/* The device's DMA, for a part that it reaches. */
void pin_read(const struct pin *pin, uint64_t offset, void *to, size_t length);
void pin_write(const struct pin *pin, uint64_t offset, const void *from, size_t length);
/* Accepts NULL. */
void pin_release(struct pin *pin);

/* Called before a range is unmapped. */
void pins_keep_pages(uint64_t address, uint64_t length);

#endif
