#include "cli/campaign/engine.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cli/children.h"
#include "cli/replay/runner.h"

#define WAIT_MILLISECONDS 200
#define STOP_SECONDS 3
#define COLLECT_EVERY_SECONDS 5
/* Starts in a row that ran no program, after which the target is taken to be broken. */
#define MAX_IDLE_STARTS 5

struct job {
	pid_t pid;
	int output;
	unsigned long long progress_at_start;
	unsigned int idle_starts;
	size_t used;
	char tail[4096]; /* of its output */
};

static struct job jobs[MAX_JOBS];

static unsigned long long progress_of(const struct campaign *campaign)
{
	return campaign->board->programs + campaign->board->fatal_count;
}

static void start_job(struct campaign *campaign, struct job *job)
{
	static unsigned long starts;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		die(EXIT_UNAVAILABLE, "cannot start a job: %m");
	job->pid = campaign->engine->start(campaign, job - jobs,
					   (unsigned int)(campaign->seed + starts++) ?: 1, ends[1]);
	close(ends[1]);
	job->output = ends[0];
	job->used = 0;
	job->progress_at_start = progress_of(campaign);
}

void engine_build(struct campaign *campaign)
{
	const char *variant = runner_variant;
	char *relative = text_of("targets/%s_fuzzer", campaign->target),
	     *target = text_of("target-%s", campaign->target);

	if (campaign->engine->variants[0] && variant && !strcmp(variant, "thread"))
		die(EXIT_USAGE, "--sanitizer thread works only with libFuzzer");
	if (campaign->engine->variants[0])
		variant = campaign->engine->variants[!!variant];
	runner_has_python = !strcmp(campaign->target, "pyverbs");
	if (runner_has_python && variant)
		die(EXIT_USAGE, "the pyverbs target has only libFuzzer and ASan");
	campaign->program =
		built_path(variant, relative, variant || runner_has_python ? target : NULL);

	free(target);
	free(relative);
}

static void set_or_unset(const char *name, const char *value)
{
	if (value)
		setenv(name, value, 1);
	else
		unsetenv(name);
}

void engine_start(struct campaign *campaign)
{
	int fd = memfd_create("board", 0);
	char *number = text_of("%d", fd);

	if (fd < 0 || ftruncate(fd, sizeof(struct board)))
		die(EXIT_UNAVAILABLE, "cannot make shared memory: %m");
	campaign->board =
		mmap(NULL, sizeof(struct board), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (campaign->board == MAP_FAILED)
		die(EXIT_UNAVAILABLE, "cannot map shared memory: %m");
	adopt_orphans();
	if (campaign->engine->prepare)
		campaign->engine->prepare(campaign);
	set_or_unset(CAMPAIGN_BOARD, number);
	set_or_unset(CAMPAIGN_SPOOL, campaign->spool);
	set_or_unset(CAMPAIGN_PROVIDER, campaign->provider);
	set_or_unset(CAMPAIGN_NO_KNOWN, campaign->steer ? NULL : "1");
	for (size_t i = 0; i < campaign->jobs; i++)
		start_job(campaign, &jobs[i]);
	free(number);
}

/* False at the end of the output. */
static bool read_output(struct campaign *campaign, struct job *job)
{
	size_t half = sizeof(job->tail) / 2;
	ssize_t size;

	if (job->used > half) {
		memmove(job->tail, job->tail + job->used - half, half);
		job->used = half;
	}
	size = read(job->output, job->tail + job->used, half - 1);
	if (size <= 0)
		return size && errno == EINTR;
	job->used += size;
	job->tail[job->used] = '\0';
	if (campaign->engine->read)
		campaign->engine->read(campaign, job->tail);
	return true;
}

static void reap(struct campaign *campaign, struct job *job)
{
	struct rusage usage = {};

	while (wait4(job->pid, NULL, 0, &usage) < 0 && errno == EINTR)
		;
	close(job->output);
	campaign->resident_megabytes =
		MAX(campaign->resident_megabytes, (unsigned long)usage.ru_maxrss >> 10);
}

static void restart(struct campaign *campaign, struct job *job)
{
	reap(campaign, job);
	job->idle_starts =
		progress_of(campaign) == job->progress_at_start ? job->idle_starts + 1 : 0;
	if (job->idle_starts == MAX_IDLE_STARTS) {
		fprintf(stderr, "%.*s", (int)job->used, job->tail);
		die(EXIT_UNAVAILABLE, "the target '%s' does not start; its last output is above",
		    campaign->target);
	}
	start_job(campaign, job);
}

void engine_tend(struct campaign *campaign)
{
	struct pollfd outputs[MAX_JOBS];
	static time_t collected;

	if (campaign->engine->collect && time(NULL) - collected >= COLLECT_EVERY_SECONDS) {
		campaign->engine->collect(campaign);
		collected = time(NULL);
	}
	for (size_t i = 0; i < campaign->jobs; i++)
		outputs[i] = (struct pollfd){ .fd = jobs[i].output, .events = POLLIN };
	if (poll(outputs, campaign->jobs, WAIT_MILLISECONDS) <= 0)
		return;
	for (size_t i = 0; i < campaign->jobs; i++)
		if (outputs[i].revents && !read_output(campaign, &jobs[i]))
			restart(campaign, &jobs[i]);
}

void engine_stop(struct campaign *campaign)
{
	for (size_t i = 0; i < campaign->jobs; i++)
		kill(jobs[i].pid, campaign->engine->stop_signal);
	for (size_t i = 0; i < campaign->jobs; i++) {
		struct pollfd output = { .fd = jobs[i].output, .events = POLLIN };
		time_t deadline = time(NULL) + STOP_SECONDS;

		while (time(NULL) < deadline)
			if (poll(&output, 1, WAIT_MILLISECONDS) > 0 &&
			    !read_output(campaign, &jobs[i]))
				break;
		kill(jobs[i].pid, SIGKILL);
		reap(campaign, &jobs[i]);
	}
	runner_finish();
	kill_children();
	if (campaign->engine->collect)
		campaign->engine->collect(campaign);
}
