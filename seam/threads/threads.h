/*
 * The threads of a program. Only one runs at a time, so a run is the same every time.
 *
 * A call that may stop before its end runs on its thread's fiber. It stops at its pause
 * (seam/pause.h), and whenever it must wait: for a lock, a condition or a semaphore. It is then *in
 * flight*, until somebody asks for it to be finished.
 */
#ifndef SEAM_THREADS_THREADS_H
#define SEAM_THREADS_THREADS_H

#include "seam/frame.h"

enum turn_type {
	TURN_PAUSES,
	TURN_WAITS,
	TURN_GOES_ON,
};

/* A passing of control. */
struct turn {
	enum turn_type type;
	struct origin at; /* one that goes on has no stack */
	int latest;	  /* the last call that had been started */
};

/* Later ones go unrecorded. */
#define MAX_TURNS 64

/* Those of this program so far. They last until the next starts. */
extern struct turn turns[MAX_TURNS];
extern size_t turn_count;

/* The index of the call that @thread has in flight, or -1. */
int thread_call(unsigned int thread);
/* The frame of that call, or NULL. */
const struct call_frame *thread_frame(unsigned int thread);
/* A bit for each that has one. */
extern unsigned int threads_in_flight;

/* Runs @call for @index on the fiber of @thread, until it ends or stops. */
void thread_start(unsigned int thread, void (*call)(size_t index), size_t index);
/* Runs @thread to the end of its call, and the others for as long as it waits for them. */
void thread_finish(unsigned int thread);
/* After a program, which may have been left by a jump to @frame. */
void threads_abandon(const void *frame);

/* From inside a call. False if @is_over can never hold: every thread in flight is waiting. */
bool thread_wait(bool (*is_over)(const volatile void *what), const volatile void *what);
/* Whether the running thread waits for @condition, and has been woken since. */
bool thread_is_woken(const volatile void *condition);
void threads_wake(const volatile void *condition);

void thread_meet_point(enum pause_function function, bool before);

static inline void pause_point(enum pause_function function, bool before)
{
	if (current->may_pause && current->faultable)
		thread_meet_point(function, before);
}

/* @expression is a library's call of @function. */
#define PAUSABLE(function, expression)                \
	({                                            \
		pause_point(PAUSE_##function, true);  \
		__auto_type paused_ = (expression);   \
		pause_point(PAUSE_##function, false); \
		paused_;                              \
	})

#endif
