/*
 * Reaching the kernel server. Its socket has an abstract name, so no file is left behind, and of
 * two commands that start at once only one can bind it.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/builds.h"
#include "cli/children.h"
#include "cli/exec/exec.h"
#include "cli/files.h"
#include "exec/wire.h"

/* One may be just starting, or just ending. */
#define TRIES 500

static struct sockaddr_un address = { AF_UNIX };
static char *server;

static uint64_t mix_file(uint64_t hash, const char *path, bool with_time)
{
	struct stat status = {};

	stat(path, &status);
	hash = hash_mix(hash_mix(hash, status.st_dev), status.st_ino);
	return with_time ? hash_mix(hash_mix(hash, status.st_mtim.tv_sec), status.st_mtim.tv_nsec) :
			   hash;
}

/* It may outlive this command, so it keeps nothing of it. */
static void start_server(int listener)
{
	pid_t child = fork();

	if (child) {
		waitpid(child, NULL, 0);
		return;
	}
	setsid();
	if (fork() || chdir("/"))
		_exit(0);
	forget_user_setup();
	dup2(listener, STDIN_FILENO);
	dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
	dup2(STDOUT_FILENO, STDERR_FILENO);
	closefrom(3);
	execve(server, (char *[]){ server, NULL }, (char *[]){ NULL });
	_exit(EXIT_UNAVAILABLE);
}

static int new_socket(void)
{
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);

	if (fd < 0)
		die(EXIT_UNAVAILABLE, "cannot make a socket for the kernel server: %m");
	return fd;
}

static bool try_to_connect(int fd)
{
	int listener;
	bool connected;

	if (!connect(fd, &address, sizeof(address)))
		return true;
	listener = new_socket();
	connected = !bind(listener, &address, sizeof(address)) && !listen(listener, SOMAXCONN) &&
		    !connect(fd, &address, sizeof(address));
	if (connected)
		start_server(listener);
	close(listener);
	return connected;
}

/* False if there was no reply. */
static bool ask(int fd, enum call_type type, const char *text, struct reply *reply)
{
	struct iovec parts[] = { { &(struct call){ type }, sizeof(struct call) },
				 { (char *)text, strlen(text) } };
	ssize_t size;

	if (sendmsg(fd, &(struct msghdr){ .msg_iov = parts, ARRAY_SIZE(parts) }, MSG_NOSIGNAL) < 0)
		return false;
	do
		size = recv(fd, reply, sizeof(*reply), 0);
	while (size < 0 && errno == EINTR);
	return size == sizeof(*reply);
}

static int connect_and_ask(enum call_type type, const char *text, struct reply *reply)
{
	for (int i = 0; i < TRIES; i++) {
		int fd = new_socket();
		struct ucred peer;

		if (try_to_connect(fd)) {
			if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer,
				       &(socklen_t){ sizeof(peer) }) ||
			    peer.uid != geteuid())
				die(EXIT_UNAVAILABLE,
				    "another user has taken the name of your fabric; --fabric gives you another");
			if (ask(fd, type, text, reply))
				return fd;
		}
		close(fd);
		usleep(2000);
	}
	die(EXIT_UNAVAILABLE, "the kernel server, %s, does not start", server);
}

void fabric_open(const char *folder, bool is_private)
{
	uint64_t name = 0;
	char *path;

	server = built_path(NULL, "libexec/kernel-server", NULL);
	if (!folder && !is_private)
		folder = getenv("VERBSFUZZ_FABRIC");
	if (folder && *folder) {
		path = text_of("%s", folder);
		make_parents_and(path);
		name = mix_file(0, path, false);
		free(path);
	} else if (is_private && getrandom(&name, sizeof(name), 0) < 0) {
		die(EXIT_UNAVAILABLE, "cannot name a private fabric: %m");
	}
	/* The server must be of this build, and see our processes and our files. */
	name = mix_file(name, server, true);
	name = mix_file(mix_file(name, "/proc/self/ns/pid", false), "/proc/self/ns/mnt", false);
	snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "verbsfuzz-%u-%016" PRIx64,
		 geteuid(), name);
	connect_and_ask(CALL_LEAVE, "", &(struct reply){});
}

int fabric_join(const char *folder, struct exec_board *board)
{
	char *path = text_of("%s/board", folder);
	struct reply reply;
	int fd;

	board->server = address;
	/* A process that an earlier run has left keeps the old one. */
	unlink(path);
	write_file(path, board, sizeof(*board));
	free(path);
	fd = connect_and_ask(CALL_JOIN, folder, &reply);
	if (reply.result)
		die(EXIT_UNAVAILABLE, "the kernel server cannot use %s: %s", folder,
		    strerror((int)-reply.result));
	return fd;
}

bool fabric_leave(int connection)
{
	bool answered = ask(connection, CALL_LEAVE, "", &(struct reply){});

	close(connection);
	return answered;
}
