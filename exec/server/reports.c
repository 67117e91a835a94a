/* What the server tells a host's command. */
#include <stdarg.h>
#include <stdio.h>

#include "exec/server/server.h"

/* A loop may make the same mistake for hours. */
#define MAX_REPEATS 1000

struct tally {
	struct interval cause;
	unsigned int count;
};

static bool is_worn_out(struct host *host, uint64_t cause)
{
	struct tally *tally = (struct tally *)intervals_at(&host->reported, cause >>= 1);

	if (!tally) {
		tally = POOL_NEW(struct tally);
		intervals_add(&host->reported, &tally->cause, cause, cause + 1);
	}
	return tally->count++ >= MAX_REPEATS;
}

void report(struct host *host, const struct report *report, const char *detail, ...)
{
	struct record record;
	va_list arguments;
	char text[400];

	if (host->has_left ||
	    is_worn_out(host, hash_mix(hash_mix(report->found, report->made), report->kind)))
		return;
	va_start(arguments, detail);
	vsnprintf(text, sizeof(text), detail, arguments);
	va_end(arguments);
	record_begin(&record, "finding");
	record_text(&record, "kind", finding_kinds[report->kind].id);
	record_text(&record, "text", report->subject ?: "");
	record_text(&record, "detail", text);
	record_site(&record, "found", report->found);
	record_site(&record, "made", report->made);
	record_site(&record, "released", report->released);
	record_site(&record, "group", report->group);
	record_add(&record, ",\"count\":%u,\"after_error\":%d", report->count ?: 1,
		   report->after_error);
	record_finish(&record, host->folder, host->board);
}

void report_event(struct host *host, const char *kind, const char *text, site_t site)
{
	struct record record;

	if (host->has_left)
		return;
	record_begin(&record, kind);
	record_text(&record, "text", text);
	record_site(&record, "found", site);
	record_finish(&record, host->folder, host->board);
}

void report_unmodelled(void)
{
	if (kernel.unmodelled &&
	    !is_worn_out(serving.host,
			 hash_bytes(kernel.first_unmodelled, strlen(kernel.first_unmodelled))))
		report_event(serving.host, "unmodelled", kernel.first_unmodelled, 0);
	kernel.unmodelled = 0;
}

/* The ledger of objects finds only bad handles, and the kernel then refuses those by itself. */
static void take_finding(const struct finding *finding)
{
	if (!serving.handle->is_wrecked)
		report(serving.host,
		       &(struct report){ finding->kind, finding->subject, serving.call.site,
					 finding->made ? site_of(finding->made) : 0,
					 finding->released ? site_of(finding->released) : 0 },
		       "%s", finding->detail);
}

static void trace(const char *line)
{
	report_event(serving.host, "trace", line, 0);
}

void reports_begin(void)
{
	finding_handler = take_finding;
	seam.on_trace = serving.host->board->traces ? trace : NULL;
}
