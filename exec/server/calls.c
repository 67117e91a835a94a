/* Connections: reading a call, finding who answers it, and replying. */
#include <sys/epoll.h>
#include <unistd.h>

#include "exec/server/traffic.h"

/* That one connection may make before the others get a turn. */
#define CALLS_IN_A_ROW 32

struct connection {
	struct watcher socket;
	pid_t pid;
	/* At most one of these */
	struct host *host; /* whose command it is */
	struct client *client;
};

union passed_fds {
	struct cmsghdr header;
	char room[CMSG_SPACE(2 * sizeof(int))];
};

unsigned int connections;

static int64_t serve_finding(void)
{
	const uint64_t *values = serving.call.values;
	const struct client *client = serving.client;

	if (values[0] == FINDING_LIST_LEFT_AT_EXIT)
		report(serving.host,
		       REPORT(LIST_LEFT_AT_EXIT, serving.data, .made = values[1],
			      .group = leaks_group_of_exit(client), .after_error = client->status),
		       "the program never releases it");
	else
		report(serving.host,
		       REPORT(DEAD_OBJECT, serving.data, serving.call.site, values[1], values[2]),
		       "the library has freed it, so the call was not made");
	return 0;
}

static int64_t do_nothing(void)
{
	return 0;
}

static const struct {
	call_handler *handler;
	bool keeps_holds; /* or sees to them itself */
} handlers[CALL_TYPE_COUNT] = {
	[CALL_EXIT] = { serve_exit },
	[CALL_OPEN] = { serve_open },
	[CALL_STAT] = { serve_stat },
	[CALL_READ_LINK] = { serve_read_link },
	[CALL_RELEASE] = { serve_release, true },
	[CALL_CLOSED_FD] = { serve_closed_fd },
	[CALL_FINDING] = { serve_finding },
	[CALL_POLL] = { do_nothing },
	[CALL_DROP_AH] = { serve_drop_ah, true },
	[CALL_RETURNED] = { do_nothing, true },
	[CALL_FSTAT] = { serve_fstat },
	[CALL_DUPLICATE] = { serve_duplicate },
	[CALL_CLOSE] = { serve_close },
	[CALL_READ] = { serve_read },
	[CALL_WRITE] = { serve_write },
	[CALL_IOCTL] = { serve_ioctl },
	[CALL_UVERBS] = { serve_uverbs, true },
	[CALL_SEEK] = { serve_seek },
	[CALL_MAP] = { serve_map },
	[CALL_POST] = { serve_post, true },
	[CALL_RING] = { serve_ring, true },
	[CALL_ARM] = { serve_arm, true },
};

/* To the ledgers the caller owns everything, and may release it at any time. */
static int64_t serve_with_faults(struct client *client, call_handler *handler)
{
	struct exec_board *board = client->host->board;
	int64_t result;

	current->releases = current->faultable = true;
	current->faults = board->faults;
	current->fault_count = board->fault_count;
	memcpy(current->points, board->points, sizeof(board->points));
	result = handler();
	if (!client->awaits_check && !client->has_exited && (serving.fresh || current->made)) {
		client->awaits_check = true;
		board->unchecked++;
	}
	memcpy(board->points, current->points, sizeof(board->points));
	return result;
}

static int64_t serve_client(struct client *client)
{
	enum call_type type = serving.call.type;
	int64_t result;

	serve(client->host, client);
	reports_begin();
	destroys_forget();
	handle_check(client->closing);
	client->closing = NULL;
	if (type >= CALL_TYPE_COUNT || !handlers[type].handler)
		return -EINVAL;
	if (type >= FIRST_CALL_OF_FILE && !(serving.handle = handle_find(serving.call.inode)))
		return -EBADF;
	if (!handlers[type].keeps_holds)
		holds_release(client);
	result = serve_with_faults(client, handlers[type].handler);
	report_unmodelled();
	if (!serving.call.has_no_reply)
		spans_tell(client);
	return result;
}

static int64_t greet(struct connection *connection, const int *fds)
{
	static unsigned int last_id;
	struct client *client = POOL_NEW(struct client);

	for_each_host(host)
		if (host->id == serving.call.values[0])
			client->host = host;
	if (!client->host || !fds)
		return -ENODEV;
	client->process.memory = &client_memory;
	client->process.descriptors = &client_descriptors;
	client->ledger.id = ++last_id;
	client->ancestor = host_client(client->host, serving.call.values[1]);
	client->pid = connection->pid;
	client->tasks = fds[0];
	client->memory = fds[1];
	client->host->users++;
	intervals_add(&client->host->clients, &client->id, last_id, last_id + 1ULL);
	connection->client = client;
	return last_id;
}

static void leave(struct connection *connection)
{
	struct host *host = connection->host;

	serve(host, NULL);
	handles_check_host(host);
	points_finish(host);
	host->has_left = true;
	host_put(host);
	connection->host = NULL;
}

static int64_t dispatch(struct connection *connection, const int *fds)
{
	if (connection->client)
		return serve_client(connection->client);
	if (connection->host && serving.call.type == CALL_LEAVE) {
		leave(connection);
		return 0;
	}
	if (connection->host)
		return -EINVAL;
	if (serving.call.type == CALL_HELLO)
		return greet(connection, fds);
	if (serving.call.type != CALL_JOIN)
		return -EINVAL;
	connection->host = host_boot(serving.data, &client_memory, &client_descriptors);
	return connection->host ? 0 : -errno;
}

static void send_reply(int fd)
{
	struct msghdr message = { .msg_iov = serving.answer, .msg_iovlen = serving.answer_count };
	union passed_fds passed = { { CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS } };

	if (serving.passed >= 0 && serving.reply.result >= 0) {
		memcpy(CMSG_DATA(&passed.header), &serving.passed, sizeof(int));
		message.msg_control = &passed;
		message.msg_controllen = CMSG_SPACE(sizeof(int));
	}
	if (!serving.call.has_no_reply && sendmsg(fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0)
		shutdown(fd, SHUT_RDWR);
	if (serving.passed >= 0)
		close(serving.passed);
}

static void hang_up(struct connection *connection)
{
	struct client *client = connection->client;

	if (connection->host)
		leave(connection);
	if (client) {
		client->is_gone = true;
		client->untold = NULL;
		close(client->tasks);
		close(client->memory);
		intervals_remove(&client->host->clients, &client->id);
		host_put(client->host);
	}
	loop_drop(&connection->socket);
	connections--;
}

/* Returns whether another may be waiting. */
static bool take_call(struct connection *connection)
{
	static _Alignas(16) char data[MAX_DATA_BYTES + 1];
	struct iovec parts[] = { { &serving.call, sizeof(serving.call) },
				 { data, MAX_DATA_BYTES } };
	union passed_fds passed = {};
	struct msghdr message = { .msg_iov = parts, ARRAY_SIZE(parts), &passed, sizeof(passed) };
	ssize_t size = recvmsg(connection->socket.fd, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
	bool has_fds = passed.header.cmsg_len == CMSG_LEN(2 * sizeof(int));
	struct call call = serving.call;

	if (size < (ssize_t)sizeof(call)) {
		if (size >= 0 || errno != EAGAIN)
			hang_up(connection);
		return false;
	}
	serving.data = data;
	serving.size = size - sizeof(call);
	data[serving.size] = '\0';
	serving.probed = (struct range){};
	serving.reply = (struct reply){};
	serving.passed = -1;
	serving.answer_count = 0;
	answer_with(&serving.reply, sizeof(serving.reply));
	serving.reply.result =
		dispatch(connection, has_fds ? (int *)CMSG_DATA(&passed.header) : NULL);
	serving.call = call;
	send_reply(connection->socket.fd);
	serving.handle = serving.fresh = NULL;
	serving.client = NULL;
	return call.has_no_reply;
}

static void take_calls(struct watcher *socket)
{
	for (int i = 0;
	     i < CALLS_IN_A_ROW && take_call(CONTAINER_OF(socket, struct connection, socket)); i++)
		continue;
}

void calls_accept(int fd, pid_t pid)
{
	struct connection *connection = POOL_NEW(struct connection);

	*connection = (struct connection){ { fd, EPOLLIN, take_calls }, pid };
	loop_watch(&connection->socket);
	connections++;
}
