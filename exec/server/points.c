/*
 * The points at which a fault or an incident can happen. A sweep gets a sample: of those that one
 * site reaches, the first two and the last.
 */
#include <stdio.h>

#include "exec/server/server.h"

#define FIRST_POINTS 2

struct site_points {
	struct interval key;
	unsigned int count;
	char last[40]; /* unless it has been listed */
};

static void list_point(struct host *host, site_t site, const char *kind, const char *text,
		       bool can_be_named)
{
	uint64_t key = hash_mix(site, hash_bytes(kind, strlen(kind))) >> 1;
	struct site_points *points = (struct site_points *)intervals_at(&host->points, key);

	if (!points) {
		points = POOL_NEW(struct site_points);
		intervals_add(&host->points, &points->key, key, key + 1);
	}
	if (points->count++ < FIRST_POINTS)
		report_event(host, "point", text, 0);
	else if (can_be_named)
		snprintf(points->last, sizeof(points->last), "%s", text);
}

void points_note_fault(const struct fault_point *point)
{
	struct host *host = serving.host;
	char text[40];

	if (!point->injected && !host->board->lists_points)
		return;
	snprintf(text, sizeof(text), "%s:%u=%s", fault_kind_name(point->kind), point->nth,
		 error_name(point->injected ?: point->errors[0]));
	if (point->injected)
		report_event(host, "fault", text, serving.call.site);
	else
		list_point(host, serving.call.site, fault_kind_name(point->kind), text,
			   point->nth <= MAX_FAULT_NTH);
}

const struct incident *points_meet(struct host *host, enum incident_kind kind, site_t site)
{
	struct exec_board *board = host->board;
	unsigned int nth = ++board->incident_points[kind];
	const struct incident *planned = NULL;
	char text[40];

	for (unsigned int i = 0; i < board->incident_count; i++)
		if (board->incidents[i].kind == kind && board->incidents[i].nth == nth)
			planned = &board->incidents[i];
	if (!planned &&
	    (!board->lists_points || (kind == INCIDENT_DESTROY && !board->refuses_destroys)))
		return NULL;
	snprintf(text, sizeof(text), "%s:%u", incident_name(kind), nth);
	if (planned)
		report_event(host, "fault", text, site);
	else
		list_point(host, site, incident_name(kind), text, true);
	return planned;
}

void points_finish(struct host *host)
{
	for_each_overlap(key, &host->points, 0, UINT64_MAX)
		if (*((struct site_points *)key)->last)
			report_event(host, "point", ((struct site_points *)key)->last, 0);
}
