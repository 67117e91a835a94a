/* The engine's processes of one campaign. */
#ifndef CLI_CAMPAIGN_ENGINE_H
#define CLI_CAMPAIGN_ENGINE_H

#include <sys/types.h>

#include "cli/cli.h"
#include "fuzz/targets/campaign.h"

#define MAX_JOBS 256

struct campaign;

/* How one engine is driven. Each job is a process of it, and all share the corpus folder. */
struct engine {
	const char *name;
	const char *variants[2]; /* of the build, with ASan and with MSan, if it needs its own */

	int stop_signal; /* after which it ends in good order */
			 /* Starts the job numbered @job, with what it prints going to @output. */
	pid_t (*start)(const struct campaign *campaign, size_t job, unsigned int seed, int output);
	/* These may be left out. The last two bring the campaign's figures and folders up to date.
	 */
	void (*prepare)(struct campaign *campaign);
	void (*read)(struct campaign *campaign, const char *output);
	void (*collect)(struct campaign *campaign);
};

extern const struct engine engine_libfuzzer, engine_afl;

struct campaign {
	const struct engine *engine;
	const char *target, *provider;
	unsigned long seconds; /* 0 for no limit */
	unsigned long jobs, seed;
	bool steer;
	char *corpus, *seeds, *spool;

	/* Kept up to date by the engine */
	char *program; /* the target's executable */
	struct board *board;
	unsigned long coverage, corpus_size;
	double stability; /* the percentage of edges that behave the same in each run; 0 if unknown
			   */
	unsigned long resident_megabytes; /* the most that one job has had */
};

/* Finds the target, and builds it if need be. */
void engine_build(struct campaign *campaign);
void engine_start(struct campaign *campaign);
/* Waits a moment for the jobs' output, and restarts any that ended. */
void engine_tend(struct campaign *campaign);
void engine_stop(struct campaign *campaign);

#endif
