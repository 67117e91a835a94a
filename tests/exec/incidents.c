/* It writes to itself a hundred times, and says what has gone wrong. It may handle that badly. */
#include <poll.h>
#include <time.h>

#include "verbs.h"

static void print_events(void)
{
	struct ibv_async_event event;

	while (poll(&(struct pollfd){ context->async_fd, POLLIN }, 1, 0) == 1 &&
	       !ibv_get_async_event(context, &event)) {
		puts(ibv_event_type_str(event.event_type));
		ibv_ack_async_event(&event);
	}
}

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Gives up after half a second. */
static const char *outcome(struct ibv_qp *qp)
{
	struct ibv_wc wc;

	for (double end = seconds() + 0.5; seconds() < end; usleep(1000))
		if (ibv_poll_cq(qp->send_cq, 1, &wc) == 1)
			return wc.status ? ibv_wc_status_str(wc.status) : NULL;
	return "timeout";
}

int main(int count, char **arguments)
{
	const char *mistake = count > 1 ? arguments[1] : "", *failure = NULL;
	char *memory = calloc(1, PAGE);
	struct ibv_mr *mr;
	struct ibv_qp *qp;
	struct place place;

	open_device();
	mr = NEED(ibv_reg_mr(pd, memory, PAGE, REMOTE));
	qp = looped(new_qp(IBV_QPT_RC, 4, NULL, NULL));
	place = place_of(qp, mr);
	for (int i = 0; i < 100 && !failure; i++) {
		post(qp, IBV_WR_RDMA_WRITE, sge_of(mr, 8), place);
		failure = outcome(qp);
	}
	puts(failure ?: "done");
	print_events();
	if (failure && !strcmp(mistake, "leak"))
		return 1; // NOLINT(clang-analyzer-unix.Malloc)
	if (failure && !strcmp(mistake, "overflow"))
		memory[PAGE * strlen(mistake) / 8] = 1;
	if (!strcmp(mistake, "early"))
		ibv_dereg_mr(mr);
	destroy_qp(qp);
	if (strcmp(mistake, "early") != 0)
		ibv_dereg_mr(mr);
	free(memory);
	ibv_dealloc_pd(pd);
	return ibv_close_device(context);
}
