/* libFuzzer is part of the target, and its jobs share the corpus folder by themselves. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cli/campaign/engine.h"
#include "cli/children.h"

static pid_t start(const struct campaign *campaign, size_t job, unsigned int number, int output)
{
	char *seed = text_of("-seed=%u", number),
	     *artifacts = text_of("-artifact_prefix=%s/", campaign->spool);
	/* It looks at every file each time, and a lone job would only read back its own. */
	char *reload = campaign->jobs > 1 ? "-reload=5" : "-reload=0";
	pid_t pid = start_child((char *[]){ campaign->program, seed, artifacts, reload,
					    "-max_len=2048", "-entropic=0", "-timeout=25",
					    "-rss_limit_mb=2560", "-detect_leaks=0",
					    "-print_funcs=0", "-report_slow_units=1000",
					    campaign->corpus, campaign->seeds, NULL },
				-1, -1, output);

	(void)job;
	free(artifacts);
	free(seed);
	return pid;
}

static void take_figure(const char *text, const char *label, unsigned long *figure)
{
	for (const char *at = text; (at = strstr(at, label)); at++) {
		char *end;
		unsigned long value = strtoul(at + strlen(label), &end, 10);

		if (*end)
			*figure = MAX(*figure, value);
	}
}

/* The status lines hold "cov: 123 ft: 456 corp: 78/9Kb". */
static void read_status(struct campaign *campaign, const char *output)
{
	take_figure(output, " cov: ", &campaign->coverage);
	take_figure(output, " corp: ", &campaign->corpus_size);
}

const struct engine engine_libfuzzer = {
	.name = "libfuzzer",
	.stop_signal = SIGUSR1, /* between two inputs, and so never in the middle of a file */
	.start = start,
	.read = read_status,
};
