/*
 * The command starts the server with a socket that is already listening as its input. It serves
 * only its own user, and ends when nothing is connected to it.
 */
#include <gc/gc.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "exec/server/traffic.h"

static void admit(struct watcher *listener)
{
	int fd = accept4(listener->fd, NULL, NULL, SOCK_CLOEXEC);
	struct ucred peer;

	if (fd < 0)
		return;
	if (!getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) }) &&
	    peer.uid == geteuid())
		calls_accept(fd, peer.pid);
	else
		close(fd);
}

static void later(unsigned int milliseconds, void (*function)(void *), void *argument)
{
	loop_later(MILLISECONDS(milliseconds), function, argument);
}

static const struct network fabric = {
	.run = traffic_run,
	.forget = traffic_forget,
	.route = routes_find_peer,
	.completed = misuse_note_completion,
	.overrun = misuse_overrun,
	.unknown_key = misuse_unknown_key,
	.reaches_stale = misuse_reaches_stale,
	.is_interface = routes_is_interface,
	.device_at = routes_device_at,
	.joins = routes_join,
	.later = later,
};

int main(void)
{
	static struct watcher listener = { STDIN_FILENO, EPOLLIN, admit };
	struct rlimit files;

	GC_INIT();
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	/* Each open file and each buffer takes a descriptor. */
	getrlimit(RLIMIT_NOFILE, &files);
	files.rlim_cur = files.rlim_max;
	setrlimit(RLIMIT_NOFILE, &files);
	network = &fabric;
	seam.on_fault_point = points_note_fault;
	loop_watch(&listener);
	do
		loop_turn();
	while (connections);
	return 0;
}
