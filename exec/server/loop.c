#include "exec/server/loop.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include "base/intervals.h"
#include "seam/state/pool.h"

#define MILLION 1000000

struct timer {
	struct interval due;
	void (*function)(void *);
	void *argument;
};

static struct watcher **watchers; /* by descriptor */
static size_t capacity;
static struct intervals timers;
static uint64_t alarm_time; /* 0 if the clock is not set */

static int epoll_fd(void)
{
	static int fd;

	return fd ?: (fd = epoll_create1(EPOLL_CLOEXEC));
}

void loop_watch(struct watcher *watcher)
{
	watchers = pool_grow(watchers, &capacity, watcher->fd, sizeof(void *));
	watchers[watcher->fd] = watcher;
	if (epoll_ctl(epoll_fd(), EPOLL_CTL_ADD, watcher->fd,
		      &(struct epoll_event){ watcher->events, { .fd = watcher->fd } }))
		abort();
}

void loop_drop(struct watcher *watcher)
{
	watchers[watcher->fd] = NULL;
	close(watcher->fd);
	watcher->fd = -1;
}

uint64_t loop_now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * (uint64_t)MILLION + time.tv_nsec / 1000;
}

void loop_later(uint64_t delay, void (*function)(void *), void *argument)
{
	struct timer *timer = POOL_NEW(struct timer);
	uint64_t due = loop_now() + delay;

	*timer = (struct timer){ .function = function, argument };
	intervals_add(&timers, &timer->due, due, due + 1);
}

static void expire(struct watcher *clock)
{
	uint64_t now = loop_now(), count;

	if (read(clock->fd, &count, sizeof(count)) > 0)
		alarm_time = 0;
	for_each_overlap(due, &timers, 0, now + 1) {
		struct timer *timer = CONTAINER_OF(due, struct timer, due);

		intervals_remove(&timers, due);
		timer->function(timer->argument);
	}
}

static void set_alarm(void)
{
	static struct watcher clock = { .events = EPOLLIN, expire };
	const struct interval *next = intervals_next(&timers, 0, UINT64_MAX, NULL);

	if (!clock.fd) {
		clock.fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
		loop_watch(&clock);
	}
	if (!next || next->start == alarm_time)
		return;
	alarm_time = next->start;
	timerfd_settime(clock.fd, TFD_TIMER_ABSTIME,
			&(struct itimerspec){ .it_value = { (time_t)(alarm_time / MILLION),
							    (long)(alarm_time % MILLION * 1000) } },
			NULL);
}

void loop_turn(void)
{
	struct epoll_event events[256];
	int count;

	set_alarm();
	count = epoll_wait(epoll_fd(), events, ARRAY_SIZE(events), -1);
	for (int pass = 0; pass < 2; pass++) {
		for (int i = 0; i < count; i++) {
			struct watcher *watcher = watchers[events[i].data.fd];

			if (watcher && !!watcher->events == pass)
				watcher->ready(watcher);
		}
	}
}
