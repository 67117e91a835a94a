/* The engine's processes of one campaign. */
#ifndef CLI_ENGINE_H
#define CLI_ENGINE_H

#include "cli/cli.h"
#include "fuzz/targets/campaign.h"

#define MAX_JOBS 256

struct campaign {
	const char *target, *provider;
	unsigned long seconds; /* 0 for no limit */
	unsigned long jobs, seed;
	bool steer;
	char *corpus, *seeds, *spool;

	/* Kept up to date by the engine */
	struct board *board;
	unsigned long coverage, corpus_size;
	unsigned long resident_megabytes; /* the most that one job has had */
};

void engine_start(struct campaign *campaign);
/* Waits a moment for the jobs' output, and restarts any that ended. */
void engine_tend(struct campaign *campaign);
void engine_stop(struct campaign *campaign);

#endif
