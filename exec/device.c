/* A doorbell is a store that no seam sees, so a thread looks at the queues while there are any. */
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "exec/gate.h"
#include "mock/providers/driver.h"

#define PAUSE_MICROSECONDS 50

static bool working;

static bool is_needed(void)
{
	for_each_device(device)
		for_each_listed(qp, struct qp, &device->qps)
			if (nic_needs_polling(qp))
				return true;
	return false;
}

static int take_turn(void)
{
	seam.backend->progress();
	working = is_needed();
	return working;
}

static void *work(void *unused)
{
	while (GATED(take_turn()) > 0)
		usleep(PAUSE_MICROSECONDS);
	return unused;
}

void device_tend(void)
{
	sigset_t all, old;
	pthread_t thread;

	if (working || !is_needed())
		return;
	/* The program's signals are for its own threads. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	working = !pthread_create(&thread, NULL, work, NULL);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (working)
		pthread_detach(thread);
}

/* The parent's queues stay the parent's, and their memory may not even be in the child. */
void device_after_fork(void)
{
	working = false;
	for_each_device(device)
		for_each_listed(qp, struct qp, &device->qps)
			qp->state = QP_RESET;
}
