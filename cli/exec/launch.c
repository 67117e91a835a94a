/* Starting a program, and its peer if it has one, and waiting for the end. */
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/children.h"
#include "cli/exec/exec.h"
#include "cli/files.h"

#define SECONDS_TO_LISTEN 10 /* after which a client is started anyway */
#define PEERS_LAST_SECONDS 2
#define REPORT_BYTES (64 << 10)

/* A program and its host. */
struct side {
	char *folder;
	int connection;
	pid_t pid; /* 0 until it has started */
	int pidfd;
	bool has_ended;
	int status;
};

static volatile pid_t running;

static void pass_on(int number)
{
	if (running)
		kill(running, number);
	else
		exit(128 + number); // NOLINT(bugprone-signal-handler)
}

static char *file_in(const struct side *side, const char *name)
{
	static char *path;

	free(path);
	return path = text_of("%s/%s", side->folder, name);
}

static void join(struct side *side, const char *name, struct exec_board board)
{
	*side = (struct side){ text_of("%s/%s", scratch_folder(), name), .pidfd = -1 };
	make_parents_and(side->folder);
	unlink(file_in(side, "records"));
	write_file(file_in(side, "records"), "", 0);
	side->connection = fabric_join(side->folder, &board);
}

static void start(struct side *side, char *const *command, bool quiet, bool own_group)
{
	fflush(NULL);
	side->pid = fork();
	if (side->pid < 0)
		die(EXIT_UNAVAILABLE, "cannot start %s: %m", command[0]);
	if (side->pid) {
		side->pidfd = (int)syscall(SYS_pidfd_open, side->pid, 0);
		return;
	}
	environment_apply(side->folder);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGXFSZ, SIG_DFL);
	if (own_group) {
		setpgid(0, 0);
		dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	}
	if (quiet) {
		dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
		dup2(open(file_in(side, "errors"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600),
		     STDERR_FILENO);
	} else if (json_wanted) {
		dup2(STDERR_FILENO, STDOUT_FILENO);
	}
	execvp(command[0], command);
	say("cannot run %s: %m", command[0]);
	_exit(127);
}

static void read_board(const struct side *side, struct exec_board *board)
{
	FILE *file = fopen(file_in(side, "board"), "re");

	if (!file || fread(board, sizeof(*board), 1, file) != 1)
		die(EXIT_UNAVAILABLE, "%s is gone, and what the program did is lost with it",
		    file_in(side, "board"));
	fclose(file);
}

static bool listens(const struct side *side)
{
	struct exec_board board;

	read_board(side, &board);
	return board.listens;
}

/* A program that polls a queue would never notice. */
static _Noreturn void give_up(void)
{
	adopt_orphans();
	kill_children();
	die(EXIT_UNAVAILABLE,
	    "the kernel server has died, and the devices with it, so the program was stopped");
}

/* Until it ends, or @deadline unless that is 0, or with @until_listening that. */
static void wait_for(struct side *side, double deadline, bool until_listening)
{
	while (!side->has_ended && !interrupted && (!deadline || seconds_now() < deadline) &&
	       !(until_listening && listens(side))) {
		struct pollfd fds[] = { { side->connection, POLLIN }, { side->pidfd, POLLIN } };

		if (poll(fds, ARRAY_SIZE(fds), until_listening || side->pidfd < 0 ? 2 : 100) > 0 &&
		    fds[0].revents)
			give_up();
		side->has_ended = waitpid(side->pid, &side->status, WNOHANG) == side->pid;
	}
}

static void finish(struct side *side, bool own_group)
{
	if (own_group && side->pid)
		kill(-side->pid, SIGKILL);
	if (side->pid && !side->has_ended) {
		kill(side->pid, SIGKILL);
		waitpid(side->pid, &side->status, 0);
	}
	close(side->pidfd);
	if (!fabric_leave(side->connection))
		give_up();
}

/* Each sanitizer starts a report with one of these. */
static char *read_report(const struct side *side)
{
	static const char *const starts[] = { "==ERROR: ", "==WARNING: MemorySanitizer",
					      "WARNING: ThreadSanitizer", ": runtime error: " };
	static char text[REPORT_BYTES + 1];
	FILE *file = fopen(file_in(side, "errors"), "re");
	const char *found = NULL;

	if (!file)
		return NULL;
	fseek(file, -REPORT_BYTES, SEEK_END);
	text[fread(text, 1, REPORT_BYTES, file)] = '\0';
	fclose(file);
	for (size_t i = 0; i < ARRAY_SIZE(starts) && !found; i++)
		found = strstr(text, starts[i]);
	if (!found || !strstr(found, "SUMMARY: "))
		return NULL;
	while (found > text && found[-1] != '\n')
		found--;
	return strndup(found, strchrnul(strstr(found, "SUMMARY: "), '\n') - found);
}

void launch(const struct run *run, struct ending *ending)
{
	char *const peer_command[] = { "sh", "-c", (char *)run->peer, NULL };
	bool quiet = run->seconds;
	struct side own, peer;
	double started;

	*ending = (struct ending){};
	/* A sweep is stopped as a whole, but a lone program decides for itself what a signal means.
	 */
	if (!quiet) {
		signal(SIGINT, pass_on);
		signal(SIGTERM, pass_on);
	}
	join(&own, "host", run->board);
	if (run->peer)
		join(&peer, "peer",
		     (struct exec_board){ run->board.settings, run->board.one_gpu,
					  run->board.gpu });
	if (run->peer && run->peer_is_server) {
		start(&peer, peer_command, quiet, true);
		wait_for(&peer, seconds_now() + SECONDS_TO_LISTEN, true);
	}
	started = seconds_now();
	start(&own, run->command, quiet, quiet);
	running = quiet ? 0 : own.pid;
	if (run->peer && !run->peer_is_server) {
		wait_for(&own, started + SECONDS_TO_LISTEN, true);
		if (!own.has_ended)
			start(&peer, peer_command, quiet, true);
	}
	wait_for(&own, quiet ? seconds_now() + run->seconds : 0, false);
	running = 0;
	ending->timed_out = !own.has_ended && !interrupted;
	ending->seconds = seconds_now() - started;
	finish(&own, quiet);
	if (run->peer) {
		if (peer.pid && !quiet)
			wait_for(&peer, seconds_now() + PEERS_LAST_SECONDS, false);
		finish(&peer, true);
		free(peer.folder);
	}
	if (quiet)
		kill_children();
	ending->status = own.status;
	ending->records = read_json_lines(file_in(&own, "records"));
	ending->report = quiet ? read_report(&own) : NULL;
	read_board(&own, &ending->board);
	free(own.folder);
}

void ending_free(struct ending *ending)
{
	json_object_put(ending->records);
	free(ending->report);
}
