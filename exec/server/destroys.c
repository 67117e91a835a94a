/*
 * After it has destroyed a queue or a cm id, the library waits until each of its events has been
 * acknowledged. A thread that stays asleep there is reported, and its process is ended.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "exec/server/server.h"

#define LOOK_EVERY MILLISECONDS(500)
#define LOOKS_WITH_THREADS 6 /* one of which may yet acknowledge */

struct destroy {
	struct client *client;
	pid_t thread; /* 0 once it has returned */
	unsigned int looks;
	struct report report;
	struct destroy *next;
};

/* Not if a debugger has stopped it. */
static bool is_asleep(const struct destroy *destroy)
{
	char path[32], text[200] = "";
	const char *name_end;
	int fd;

	snprintf(path, sizeof(path), "%d/stat", destroy->thread);
	fd = openat(destroy->client->tasks, path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	name_end = read(fd, text, sizeof(text) - 1) > 0 ? strrchr(text, ')') : NULL;
	close(fd);
	return name_end && !strncmp(name_end, ") S", strlen(") S"));
}

static bool has_other_threads(const struct client *client)
{
	struct stat status;

	/* A folder has two links, and one for each folder in it. */
	return fstat(client->tasks, &status) || status.st_nlink != 3;
}

static void look(void *argument)
{
	struct destroy *destroy = argument;
	struct client *client = destroy->client;

	if (!destroy->thread || client->is_gone)
		return;
	destroy->looks = is_asleep(destroy) ? destroy->looks + 1 : 0;
	if (destroy->looks < (has_other_threads(client) ? LOOKS_WITH_THREADS : 2)) {
		loop_later(LOOK_EVERY, look, destroy);
		return;
	}
	report(client->host, &destroy->report,
	       "the call waits for ever for the events that were read to be acknowledged, so the process was ended");
	client->host->board->ended_a_process = true;
	kill(client->pid, SIGKILL);
}

void destroys_await(const char *noun)
{
	struct client *client = serving.client;
	struct destroy *destroy;

	if (!serving.call.awaited)
		return;
	destroy = POOL_NEW(struct destroy);
	*destroy = (struct destroy){ client, serving.call.thread,
				     .report = { FINDING_UNACKNOWLEDGED, noun, serving.call.site,
						 serving.reply.made },
				     client->destroys };
	client->destroys = destroy;
	loop_later(LOOK_EVERY, look, destroy);
}

void destroys_forget(void)
{
	for (struct destroy **link = &serving.client->destroys; *link; link = &(*link)->next) {
		if ((*link)->thread == serving.call.thread) {
			(*link)->thread = 0;
			*link = (*link)->next;
			return;
		}
	}
}
