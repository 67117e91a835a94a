/* The server's one thread waits here, for descriptors and for timers. */
#ifndef EXEC_SERVER_LOOP_H
#define EXEC_SERVER_LOOP_H

#include "base/util.h"

/* Times are in microseconds. */
#define MILLISECONDS(count) ((count)*1000ULL)

struct watcher {
	int fd;
	uint32_t events; /* beside errors. Those with none are served first. */
	/* It may be called when there is nothing to do. */
	void (*ready)(struct watcher *watcher);
};

void loop_watch(struct watcher *watcher);
/* Also closes its descriptor. */
void loop_drop(struct watcher *watcher);

uint64_t loop_now(void);
void loop_later(uint64_t delay, void (*function)(void *), void *argument);

/* Waits until there is something to do, and does it. */
void loop_turn(void);

#endif
