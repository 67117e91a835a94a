/* Processes that share a host, and hosts that share a fabric. */
#include <signal.h>
#include <sys/socket.h>

#include "verbs.h"

static char **words; /* that follow the scenario's name */
static _Alignas(PAGE) char memory[PAGE];

struct parcel {
	uint32_t pd, mr;
	union {
		size_t alignment;
		char room[CMSG_SPACE(sizeof(int))];
	};
};

static struct msghdr message_for(struct parcel *parcel, struct iovec *part)
{
	*part = (struct iovec){ parcel, offsetof(struct parcel, room) };
	return (struct msghdr){ .msg_iov = part,
				.msg_iovlen = 1,
				.msg_control = parcel->room,
				.msg_controllen = sizeof(parcel->room) };
}

/* It writes to the exporter's memory, by an MR that it has only imported. */
static void importer(void)
{
	struct parcel parcel;
	struct iovec part;
	struct msghdr message = message_for(&parcel, &part);
	struct ibv_mr *theirs, *ours;
	struct ibv_qp *qp;
	struct place place;

	NEED(recvmsg(STDIN_FILENO, &message, 0) > 0);
	close_device();
	context = NEED(ibv_import_device(*(int *)CMSG_DATA(NEED(CMSG_FIRSTHDR(&message)))));
	pd = NEED(ibv_import_pd(context, parcel.pd));
	theirs = NEED(ibv_import_mr(pd, parcel.mr));
	ours = NEED(ibv_reg_mr(pd, strcpy(memory, "imported"), PAGE, LOCAL));
	qp = looped(new_qp(IBV_QPT_RC, 4, NULL, NULL));
	place = (struct place){ .key = theirs->rkey };
	post(qp, IBV_WR_RDMA_WRITE, sge_of(ours, 16), place);
	NEED(!await(qp));
	destroy_qp(qp);
	NEED(!ibv_dereg_mr(ours));
	ibv_unimport_mr(theirs);
	ibv_unimport_pd(pd);
	exit(ibv_close_device(context));
}

static pid_t start(const char *scenario, int input)
{
	pid_t child = fork();

	if (!child && dup2(input, STDIN_FILENO) == STDIN_FILENO)
		execl("/proc/self/exe", "processes", scenario, NULL);
	return NEED(child);
}

static void exporter(void)
{
	struct ibv_mr *mr = NEED(ibv_reg_mr_iova(pd, memory, PAGE, 0, REMOTE));
	struct parcel parcel = { pd->handle, mr->handle };
	struct iovec part;
	struct msghdr message = message_for(&parcel, &part);
	int ends[2];

	*CMSG_FIRSTHDR(&message) =
		(struct cmsghdr){ CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS };
	*(int *)CMSG_DATA(CMSG_FIRSTHDR(&message)) = context->cmd_fd;
	NEED(!socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) && sendmsg(ends[0], &message, 0) > 0);
	await_child(start("importer", ends[1]));
	puts(memory);
	NEED(!ibv_dereg_mr(mr));
}

static void painter(void)
{
	snprintf(mmap(NULL, PAGE, PROT_WRITE, MAP_SHARED, STDIN_FILENO, 0), PAGE, "painted");
}

static void canvas(void)
{
	int fd = new_dmabuf(O_CLOEXEC);

	await_child(start("painter", fd));
	puts(mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0));
	close(fd);
}

/* The two sides meet through a pair of FIFOs. The passive one opens them the other way round. */
static struct place meet(struct ibv_qp *qp, const struct ibv_mr *mr, bool active)
{
	int first = open("there", active ? O_WRONLY : O_RDONLY),
	    second = open("back", active ? O_RDONLY : O_WRONLY);
	int in = active ? second : first, out = active ? first : second;
	struct place own = place_of(qp, mr), peer;

	NEED(write(out, &own, sizeof(own)) > 0 && read(in, &peer, sizeof(peer)) > 0);
	connect_qp(qp, peer);
	NEED(write(out, "", 1) > 0 && read(in, &(char){ 0 }, 1) > 0);
	return peer;
}

static struct ibv_qp *qp_by_word(void)
{
	return new_qp(strcmp(words[0], "uc") ? IBV_QPT_RC : IBV_QPT_UC, 4, NULL, NULL);
}

/* It waits on its own memory, and is killed once that has changed. */
static void passive(void)
{
	meet(qp_by_word(), NEED(ibv_reg_mr(pd, memory, PAGE, REMOTE)), false);
	while (!*(volatile char *)memory)
		usleep(1000);
	raise(SIGKILL);
}

/* It writes until that fails, or so often. */
static void active(void)
{
	struct ibv_mr *mr = NEED(ibv_reg_mr(pd, strcpy(memory, "x"), PAGE, LOCAL));
	struct ibv_qp *qp = qp_by_word();
	struct place peer = meet(qp, mr, true);
	enum ibv_wc_status status = IBV_WC_SUCCESS;

	for (long left = strtol(words[1], NULL, 10); left-- && !status;) {
		post(qp, IBV_WR_RDMA_WRITE, sge_of(mr, 1), peer);
		status = await(qp);
	}
	puts(ibv_wc_status_str(status));
	destroy_qp(qp);
	NEED(!ibv_dereg_mr(mr));
}

/* It never makes another call. */
static void spin(void)
{
	struct ibv_qp *qp = looped(new_qp(IBV_QPT_RC, 4, NULL, NULL));

	printf("%d\n", getpid());
	fflush(stdout);
	await(qp);
}

int main(int count, char **arguments)
{
	static const struct scenario scenarios[] = { SCENARIO(importer), SCENARIO(exporter),
						     SCENARIO(painter),	 SCENARIO(canvas),
						     SCENARIO(passive),	 SCENARIO(active),
						     SCENARIO(spin),	 {} };

	NEED(count > 1);
	words = arguments + 2;
	open_device();
	run_named(scenarios, arguments[1]);
	close_device();
	return 0;
}
