#include "seam/threads/threads.h"

#include <errno.h>

#include "seam/netlink.h"
#include "seam/threads/fiber.h"

static struct thread {
	struct call_frame frame;
	struct fiber fiber;
	void (*call)(size_t index);
	int index;
	/* While it waits */
	bool (*is_over)(const volatile void *what);
	const volatile void *what;
	bool woken;
} threads[MAX_THREADS], *running;

static struct call_frame *own_frame; /* of whoever starts the threads */
static int latest;

struct turn turns[MAX_TURNS];
size_t turn_count;
unsigned int threads_in_flight;

static_assert(SEAM_THREADS == MAX_THREADS, "the stand-in for libnl has a state for each");

__attribute__((visibility("default"))) unsigned int seam_thread(void)
{
	return running ? running - threads : 0;
}

int thread_call(unsigned int thread)
{
	return threads_in_flight & BIT(thread) ? threads[thread].index : -1;
}

const struct call_frame *thread_frame(unsigned int thread)
{
	return threads_in_flight & BIT(thread) ? &threads[thread].frame : NULL;
}

static void note_turn(enum turn_type type)
{
	static const char *const words[] = { "pauses", "waits", "goes on" };

	if (type == TURN_GOES_ON)
		TRACE("%s after call %d has started", words[type], latest + 1);
	else
		TRACE("%s", words[type]);
	if (turn_count == MAX_TURNS)
		return;
	turns[turn_count] = (struct turn){ type, { .call = current->index }, latest };
	if (type != TURN_GOES_ON)
		origin_capture(&turns[turn_count].at);
	turn_count++;
}

static void stop(enum turn_type type)
{
	int saved = errno;

	note_turn(type);
	if (seam.on_stop)
		seam.on_stop();
	fiber_leave();
	if (type == TURN_PAUSES || running->is_over(running->what))
		note_turn(TURN_GOES_ON);
	errno = saved;
}

static void run(struct thread *thread)
{
	running = thread;
	current = &thread->frame;
	if (seam.on_switch)
		seam.on_switch(thread - threads);
	fiber_enter(&thread->fiber);
	current = own_frame;
	running = NULL;
}

static void body(void)
{
	running->call(running->index);
	threads_in_flight &= ~BIT(running - threads);
	fiber_leave();
}

void thread_start(unsigned int number, void (*call)(size_t index), size_t index)
{
	struct thread *thread = &threads[number];

	own_frame = current;
	thread->frame.process = current->process;
	thread->call = call;
	thread->index = latest = (int)index;
	thread->is_over = NULL;
	thread->what = NULL;
	threads_in_flight |= BIT(number);
	fiber_prepare(&thread->fiber, body);
	run(thread);
}

static bool can_run(struct thread *thread)
{
	bool can;

	running = thread;
	can = !thread->is_over || thread->is_over(thread->what);
	running = NULL;
	return can;
}

/* @wanted if it can run, or else the oldest that can. With none, @wanted must learn so. */
static struct thread *choose(struct thread *wanted)
{
	struct thread *chosen = NULL;

	if (can_run(wanted))
		return wanted;
	for (unsigned int i = 0; i < MAX_THREADS; i++)
		if (threads_in_flight & BIT(i) && can_run(&threads[i]) &&
		    (!chosen || threads[i].index < chosen->index))
			chosen = &threads[i];
	return chosen ?: wanted;
}

void thread_finish(unsigned int number)
{
	while (threads_in_flight & BIT(number))
		run(choose(&threads[number]));
}

void threads_abandon(const void *frame)
{
	if (running) {
		fiber_abandon(&running->fiber, frame);
		current = own_frame;
	}
	running = NULL;
	threads_in_flight = 0;
}

bool thread_wait(bool (*is_over)(const volatile void *what), const volatile void *what)
{
	struct thread *thread = running;

	if (!thread)
		return is_over(what);
	thread->woken = false;
	if (is_over(what))
		return true;
	if (threads_in_flight == BIT(thread - threads))
		return false;
	thread->is_over = is_over;
	thread->what = what;
	stop(TURN_WAITS);
	thread->is_over = NULL;
	return is_over(what);
}

bool thread_is_woken(const volatile void *condition)
{
	return running && running->what == condition && running->woken;
}

void threads_wake(const volatile void *condition)
{
	for (unsigned int i = 0; threads_in_flight >> i; i++)
		threads[i].woken |= threads[i].what == condition;
}

void thread_meet_point(enum pause_function function, bool before)
{
	uint8_t *calls = &current->libc_calls[function];
	struct pause point = { function, .before = before };

	if (*calls == MAX_PAUSE_NTH)
		return;
	*calls += before;
	point.nth = *calls;
	if (seam.on_pause_point)
		seam.on_pause_point(&point);
	if (current->pause.function != function || current->pause.nth != point.nth ||
	    current->pause.before != before)
		return;
	current->paused = true;
	stop(TURN_PAUSES);
}
