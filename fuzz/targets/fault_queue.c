/*
 * The fault queue: a sweep that runs alongside the fuzzing.
 *
 * A *site* is a fault point as its stack names it, and a *path* is all the sites that one call has
 * met so far. Whenever a run meets a new one, the same program with that point failed is queued,
 * and the mutator hands those out. So an error path is tried soon after it comes within reach.
 *
 * It also queues the destroy of what a program's last call stems from, for each new op and makers.
 * The target for threads queues pauses instead: each site with each op that can run meanwhile.
 */
#include <stdlib.h>

#include "fuzz/executor/executor.h"
#include "fuzz/executor/schedule.h"
#include "fuzz/program/generate.h"
#include "fuzz/targets/target.h"

#define SEEN_BITS (1 << 24)
#define QUEUE_LENGTH 16384
#define MAX_QUEUED_BYTES 512
#define MAX_QUEUED_NTH 64  /* more come only of a loop */
#define USUAL_PATHS 512	   /* of one op on one provider, after which ever fewer are tried */
#define MAX_NEW_POINTS 256 /* in one run */

enum rank {
	RANK_SITE,
	RANK_PATH,
	RANK_COUNT
};

static struct queue {
	struct range inputs[QUEUE_LENGTH];
	size_t count;
} queues[RANK_COUNT];

static struct new_point {
	enum rank rank;
	int call;
	struct fault fault;
	struct pause pause; /* in its place */
} new_points[MAX_NEW_POINTS];
static size_t new_point_count;

static bool is_new(uint64_t hash)
{
	static uint8_t seen[SEEN_BITS / 8];
	size_t bit = (hash >> 32) % SEEN_BITS;
	bool before = seen[bit / 8] & BIT(bit % 8);

	seen[bit / 8] |= BIT(bit % 8);
	return !before;
}

static uint64_t hash_site(const struct op *op)
{
	uint64_t hash = hash_mix(op->number, current->provider->id);
	struct stack stack;

	/* libdrm is the same with every provider. */
	if (op->areas & AREA_DRM)
		hash = op->number;
	stack_capture(&stack);
	/* By offset, so that a random seed gives the same campaign wherever the code is loaded. */
	for (unsigned int i = 0; i < stack.depth; i++)
		hash = hash_mix(hash, stack.frames[i] - (uintptr_t)hash_site);
	return hash;
}

static void add_point(enum rank rank, const struct fault_point *point, int error)
{
	if (new_point_count < MAX_NEW_POINTS)
		new_points[new_point_count++] = (struct new_point){
			rank,
			current->index,
			{ .kind = point->kind, .nth = point->nth, .error = error }
		};
}

/* Some calls never run out of new paths, as when they walk the fork range tree. */
static bool path_has_turn(const struct op *op)
{
	static uint32_t paths[OP_NUMBERS][PROVIDER_COUNT];
	uint32_t count = paths[op->number][current->provider->id]++;

	return count % (count / USUAL_PATHS + 1) == 0;
}

void fault_queue_note_point(const struct fault_point *point)
{
	const struct call *call = &execution.program->calls[current->index];
	static uint64_t path, last_site;
	unsigned int points = 0;
	uint64_t site;

	/* A fault that is still to come would not be reached. */
	if (point->injected || call->fault_count == MAX_FAULTS ||
	    current->faults_fired != BIT(call->fault_count) - 1 || point->nth > MAX_QUEUED_NTH ||
	    new_point_count == MAX_NEW_POINTS)
		return;
	for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++)
		points += current->points[kind];
	site = hash_site(call->op);
	/* The turns of a loop are one step of a path. */
	if (points > 1 && site == last_site)
		return;
	last_site = site;
	path = hash_mix(points == 1 ? execution.steps[current->index].facts : path, site);
	if (is_new(site)) {
		add_point(RANK_SITE, point, 0);
		for (const int *error = point->errors + 1; *error; error++)
			add_point(RANK_PATH, point, *error);
	} else if (!call->fault_count && is_new(path) && path_has_turn(call->op)) {
		add_point(RANK_PATH, point, 0);
	}
}

void fault_queue_note_pause(const struct pause *point)
{
	const struct program *program = execution.program;
	const struct call *call = &program->calls[current->index];
	uint8_t *seen = &libc_calls_seen[call->op->number][point->function];
	uint64_t pair, path;

	*seen = MAX(*seen, point->nth);
	if (point->nth > MAX_QUEUED_NTH || new_point_count == MAX_NEW_POINTS ||
	    !schedule_has_rival(program, current->index))
		return;
	pair = hash_mix(hash_mix(hash_site(call->op), point->before), call[1].op->number);
	/* The damage may show only in what comes later. */
	path = hash_mix(hash_mix(pair, setting(SETTING_REUSE_NUMBERS)),
			program->calls[execution.own_calls - 1].op->number);
	if (is_new(pair))
		new_points[new_point_count++] =
			(struct new_point){ RANK_SITE, current->index, .pause = *point };
	else if (!call->pause.nth && is_new(path))
		new_points[new_point_count++] =
			(struct new_point){ RANK_PATH, current->index, .pause = *point };
}

static void enqueue(enum rank rank, const struct program *program)
{
	struct queue *queue = &queues[rank];
	uint8_t bytes[MAX_QUEUED_BYTES];
	size_t size;
	void *copy;

	if (queue->count == QUEUE_LENGTH)
		return;
	size = program_encode(program, bytes, sizeof(bytes));
	copy = malloc(size);
	if (copy)
		queue->inputs[queue->count++] =
			(struct range){ (uintptr_t)memcpy(copy, bytes, size), size };
}

static void enqueue_point(struct program *program, const struct new_point *point)
{
	struct call *call = &program->calls[point->call];
	struct pause pause = call->pause;

	/* A call of teardown's becomes the program's own. */
	program->count = MIN(MAX(execution.own_calls, point->call + 1UL), MAX_CALLS);
	if (point->pause.nth)
		call->pause = point->pause;
	else
		call->faults[call->fault_count++] = point->fault;
	enqueue(point->rank, program);
	call->fault_count -= !point->pause.nth;
	call->pause = pause;
}

/* Ends each object that @user stems from right after the last call, before what was made from it.
 */
static void enqueue_endings(struct program *program, const struct call *user, uint64_t path,
			    int depth)
{
	for_each_argument(i, user->op) {
		int index = call_reference(user, i);
		const struct call *maker = &program->calls[MAX(index, 0)];
		uint64_t longer = hash_mix(path, maker->op->number);

		if (index < 0 || !kind_destroyer(maker->op->makes))
			continue;
		if (is_new(longer)) {
			program->count = execution.own_calls + 1;
			call_init(&program->calls[execution.own_calls],
				  kind_destroyer(maker->op->makes));
			call_set(&program->calls[execution.own_calls], 0, index);
			enqueue(RANK_PATH, program);
		}
		if (depth)
			enqueue_endings(program, maker, longer, depth - 1);
	}
}

void fault_queue_collect(void)
{
	size_t last = execution.own_calls - 1;

	for (size_t i = 0; i < new_point_count; i++)
		enqueue_point(execution.program, &new_points[i]);
	new_point_count = 0;
	if (last < MIN(execution.step_count, MAX_CALLS - 1) &&
	    execution.steps[last].status == STATUS_OK)
		enqueue_endings(execution.program, &execution.program->calls[last],
				execution.program->calls[last].op->number, 1);
}

size_t fault_queue_take(uint8_t *data, size_t limit, uint64_t random)
{
	struct queue *queue = &queues[queues[RANK_SITE].count ? RANK_SITE : RANK_PATH];
	struct range *chosen, queued;

	if (!queue->count)
		return 0;
	chosen = &queue->inputs[random % queue->count];
	queued = *chosen;
	*chosen = queue->inputs[--queue->count];
	memcpy(data, to_pointer(queued.start), MIN(queued.length, limit));
	free(to_pointer(queued.start));
	return MIN(queued.length, limit);
}
