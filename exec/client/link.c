/* The process's connection to the kernel server. It is made at the first call, and a child makes
 * its own. */
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "exec/client/gate.h"

/* Out of the way of the numbers that a program expects, but within select()'s reach. */
#define USUAL_FD 1000

union passed_fds {
	struct cmsghdr header;
	char room[CMSG_SPACE(2 * sizeof(int))];
};

PER_THREAD struct doomed *doomed;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int connection = -1;
static uint64_t last_id; /* of this process, or else of the nearest ancestor that had one */

int link_fd(void)
{
	return connection;
}

bool link_is_up(void)
{
	return connection >= 0;
}

static int move_up(int fd)
{
	struct rlimit files;
	long moved;

	getrlimit(RLIMIT_NOFILE, &files);
	moved = RAW(fcntl, fd, F_DUPFD_CLOEXEC, MIN(USUAL_FD, files.rlim_cur * 7 / 8));
	if (moved < 0)
		return fd;
	RAW(close, fd);
	return (int)moved;
}

void link_step_aside(void)
{
	struct passage passage = gate_enter();

	pthread_mutex_lock(&lock);
	connection = move_up(connection);
	pthread_mutex_unlock(&lock);
	gate_leave(passage);
}

void link_after_fork(void)
{
	lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	if (connection >= 0)
		RAW(close, connection);
	connection = -1;
}

/* Returns a negative errno if it has had no reply. */
static long converse(struct exchange *exchange, union passed_fds *passed)
{
	struct iovec call, reply;
	struct msghdr sent = { .msg_iov = exchange->sent ?: &call,
			       exchange->sent_count ?: 1,
			       passed,
			       passed->header.cmsg_len ? sizeof(*passed) : 0 };
	struct msghdr received = { .msg_iov = exchange->received ?: &reply,
				   exchange->received_count ?: 1,
				   passed,
				   sizeof(*passed) };
	long result;

	sent.msg_iov[0] = (struct iovec){ &exchange->call, sizeof(exchange->call) };
	received.msg_iov[0] = (struct iovec){ &exchange->reply, sizeof(exchange->reply) };
	do
		result = RAW(sendmsg, connection, &sent, MSG_NOSIGNAL);
	while (result == -EINTR);
	if (result < 0 || exchange->call.has_no_reply)
		return MIN(result, 0);
	do
		result = RAW(recvmsg, connection, &received, MSG_CMSG_CLOEXEC);
	while (result == -EINTR);
	if (result <= 0)
		return result ?: -ECONNRESET;
	if (received.msg_flags & MSG_CTRUNC)
		exchange->reply.result = -EMFILE;
	else if (received.msg_controllen)
		memcpy(&exchange->passed, CMSG_DATA(&passed->header), sizeof(int));
	return 0;
}

static long greet(void)
{
	int fds[] = { (int)RAW(open, "/proc/self/task", O_PATH | O_CLOEXEC),
		      (int)RAW(open, "/proc/thread-self/mem", O_RDWR | O_CLOEXEC) };
	union passed_fds passed = { { CMSG_LEN(sizeof(fds)), SOL_SOCKET, SCM_RIGHTS } };
	struct exchange *hello = CALL(HELLO, .values = { board->host, last_id });
	long error = MIN(MIN(fds[0], fds[1]), 0);

	memcpy(CMSG_DATA(&passed.header), fds, sizeof(fds));
	error = error ?: converse(hello, &passed) ?: MIN(hello->reply.result, 0);
	last_id = error ? last_id : (uint64_t)hello->reply.result;
	RAW(close, fds[0]);
	RAW(close, fds[1]);
	return error;
}

static long connect_to_server(void)
{
	long fd = RAW(socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0), error;

	if (fd < 0)
		return fd;
	connection = move_up((int)fd);
	error = RAW(connect, connection, &board->server, sizeof(board->server)) ?: greet();
	if (error) {
		RAW(close, connection);
		connection = -1;
	}
	return error;
}

static long complain(long error)
{
	static bool has_complained;
	const char *reason = strerrordesc_np((int)-error);
	const struct iovec words[] = { { "verbsfuzz: the kernel server cannot be reached: ", 48 },
				       { (char *)reason, strlen(reason) },
				       { "\n", 1 } };

	if (error == -EFAULT || error == -EMFILE || error == -EMSGSIZE)
		return error;
	if (!has_complained)
		RAW(writev, STDERR_FILENO, words, ARRAY_SIZE(words));
	has_complained = true;
	return -EIO;
}

static void note_destroy(const struct exchange *exchange)
{
	if (doomed->made || !exchange->reply.made)
		return;
	doomed->made = exchange->reply.made;
	doomed->released = exchange->call.site;
}

long link_call(struct exchange *exchange)
{
	struct passage passage = gate_enter();
	struct call *call = &exchange->call;
	long error;

	/* Not under the lock, since naming a frame takes the loader's. */
	call->site = call->site == NO_SITE ? 0 : call->site ?: site_here();
	call->thread = call->has_no_reply && call->type != CALL_RETURNED ? 0 : gettid();
	call->awaited = doomed && doomed->is_awaited;
	exchange->passed = -1;
	exchange->reply.change_count = 0;
	pthread_mutex_lock(&lock);
	error = (connection < 0 ? connect_to_server() : 0) ?:
			converse(exchange, &(union passed_fds){});
	if (error)
		exchange->reply = (struct reply){ complain(error) };
	for (unsigned int i = 0; i < exchange->reply.change_count; i++)
		pins_change(&exchange->reply.changes[i]);
	pthread_mutex_unlock(&lock);
	if (doomed)
		note_destroy(exchange);
	gate_leave(passage);
	return exchange->reply.result;
}

long link_call_with(struct exchange *exchange, const void *in, size_t in_size, void *out,
		    size_t out_size)
{
	struct iovec sent[] = { {}, { (void *)in, in_size } },
		     received[] = { {}, { out, out_size } };
	long result;

	if (in_size > MAX_DATA_BYTES)
		return -EINVAL;
	exchange->sent = sent;
	exchange->received = received;
	exchange->sent_count = exchange->received_count = 2;
	result = link_call(exchange);
	exchange->sent = exchange->received = NULL;
	return result;
}
