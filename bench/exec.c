/* One measure for bench/exec, by its name. Each prints a number. */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <time.h>

#include "../tests/exec/verbs.h"

#define PIECE (64UL << 10)
#define DEPTH 64
#define ROUND_TRIPS 20000

static long size; /* what a measure's argument says */

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static char *filled(size_t bytes)
{
	return memset(map_pages(NULL, bytes), 1, bytes);
}

/* Returns a descriptor that leads to the other process, and sets @is_child. */
static int fork_over_tcp(bool *is_child)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	int listener = socket(AF_INET, SOCK_STREAM, 0), fd = socket(AF_INET, SOCK_STREAM, 0);

	NEED(!bind(listener, &address, sizeof(address)) && !listen(listener, 1));
	NEED(!getsockname(listener, &address, &(socklen_t){ sizeof(address) }));
	*is_child = !fork();
	if (*is_child)
		NEED(!connect(fd, &address, sizeof(address)));
	else
		fd = accept(listener, NULL, NULL);
	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
	return fd;
}

static void trade(int fd, void *data, size_t bytes)
{
	NEED(write(fd, data, bytes) > 0 && read(fd, data, bytes) > 0);
}

struct side {
	bool is_child;
	int fd;
	struct ibv_qp *qp;
	struct ibv_mr *mr;
	struct place peer;
};

static struct side pair_up(size_t bytes)
{
	struct side side;

	side.fd = fork_over_tcp(&side.is_child);
	open_device();
	side.mr = NEED(ibv_reg_mr(pd, filled(bytes), bytes, REMOTE));
	side.qp = new_qp(IBV_QPT_RC, 2 * DEPTH, NULL, NULL);
	side.peer = place_of(side.qp, side.mr);
	trade(side.fd, &side.peer, sizeof(side.peer));
	connect_qp(side.qp, side.peer);
	trade(side.fd, &(char){ 0 }, 1);
	return side;
}

static void finish(struct side side)
{
	trade(side.fd, &(char){ 0 }, 1);
	destroy_qp(side.qp);
	ibv_dereg_mr(side.mr);
	close_device();
}

/* These two give MB/s, for pieces that go round @size bytes. */
static void copies(void)
{
	char *from = filled(size), *to = filled(size);
	const long count = 50000;
	double start = now();

	for (long i = 0; i < count; i++) {
		memcpy(to + i * PIECE % size, from + i * PIECE % size, PIECE);
		__asm__ volatile("" : : "r"(to) : "memory");
	}
	printf("%.0f\n", count * PIECE / (now() - start) / 1e6);
}

static void writes(void)
{
	struct side side = pair_up(size);
	const long count = 50000;
	double start = now();

	for (long i = 0; i < count + DEPTH && !side.is_child; i++) {
		struct ibv_sge sge = sge_of(side.mr, PIECE);
		struct place to = side.peer;

		sge.addr += i * PIECE % size;
		to.address += i * PIECE % size;
		if (i >= DEPTH)
			NEED(!await(side.qp));
		if (i < count)
			post(side.qp, IBV_WR_RDMA_WRITE, sge, to);
	}
	if (!side.is_child)
		printf("%.0f\n", count * PIECE / (now() - start) / 1e6);
	finish(side);
}

/* These two give microseconds for half a round trip. */
static void tcp(void)
{
	bool is_child;
	int fd = fork_over_tcp(&is_child);
	double start = now();
	char byte = 0;

	for (int i = 0; i < ROUND_TRIPS; i++)
		NEED(is_child ? read(fd, &byte, 1) + write(fd, &byte, 1) == 2 :
				(trade(fd, &byte, 1), true));
	if (!is_child)
		printf("%.1f\n", (now() - start) / ROUND_TRIPS / 2 * 1e6);
}

static void sends(void)
{
	struct side side = pair_up(PAGE);
	double start = now();

	post_receive(side.qp, sge_of(side.mr, 1));
	if (side.is_child)
		NEED(!await(side.qp));
	for (int i = 0; i < ROUND_TRIPS; i++) {
		post_receive(side.qp, sge_of(side.mr, 1));
		post(side.qp, IBV_WR_SEND, sge_of(side.mr, 1), side.peer);
		NEED(!await(side.qp));
		if (!side.is_child || i < ROUND_TRIPS - 1)
			NEED(!await(side.qp));
	}
	if (!side.is_child)
		printf("%.1f\n", (now() - start) / ROUND_TRIPS / 2 * 1e6);
	finish(side);
}

struct held {
	void *block;
	struct ibv_mr *mr;
};

/* Every other block is left out, so that a block that is freed later lies among pinned ones. */
static struct held *hold_blocks(bool registers)
{
	struct held *held = calloc(2 * size, sizeof(*held));

	for (long i = 0; i < 2 * size; i++)
		held[i].block = malloc(256);
	for (long i = 0; i < 2 * size && registers; i += 2)
		held[i].mr = NEED(ibv_reg_mr(pd, held[i].block, 256, REMOTE));
	return held;
}

static void release_blocks(struct held *held)
{
	for (long i = 0; i < 2 * size; i++) {
		if (held[i].mr)
			NEED(!ibv_dereg_mr(held[i].mr));
		free(held[i].block);
	}
	free(held);
}

/* Seconds to register @size MRs, and then release them. */
static void many(void)
{
	double start = now();

	open_device();
	release_blocks(hold_blocks(true));
	close_device();
	printf("%.2f\n", now() - start);
}

/* Nanoseconds for a free() and a malloc(), among @size MRs if there is a device. */
static void frees(void)
{
	bool registers = getenv("VERBSFUZZ_EXEC");
	const long count = 5000000;
	struct held *held;
	double start;

	if (registers)
		open_device();
	held = hold_blocks(registers);
	start = now();
	for (long i = 0; i < count; i++) {
		void *volatile *block = &held[i % size * 2 + 1].block;

		free(*block);
		*block = malloc(256);
	}
	printf("%.1f\n", (now() - start) / count * 1e9);
	release_blocks(held);
	if (registers)
		close_device();
}

/* It says when it has made and released @size MRs and a tenth as many QPs, and waits to be looked
 * at. */
static void churn(void)
{
	open_device();
	for (long i = 0; i < size; i++) {
		void *block = malloc(5000);

		NEED(!ibv_dereg_mr(NEED(ibv_reg_mr(pd, block, 5000, REMOTE))));
		free(block);
		if (i % 10 == 0)
			destroy_qp(new_qp(IBV_QPT_RC, 4, NULL, NULL));
	}
	printf("%d\n", getpid());
	fflush(stdout);
	getchar();
	close_device();
}

int main(int count, char **arguments)
{
	static const struct scenario measures[] = { SCENARIO(copies), SCENARIO(writes),
						    SCENARIO(tcp),    SCENARIO(sends),
						    SCENARIO(many),   SCENARIO(frees),
						    SCENARIO(churn),  {} };

	size = strtol(arguments[NEED(count - 1)], NULL, 10) ?: 1;
	run_named(measures, arguments[1]);
	wait(NULL);
	return 0;
}
