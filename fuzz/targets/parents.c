/*
 * Which input to mutate next.
 *
 * A *feature* is one of the engine's counters, hit once or more than once. Its *parent* is the
 * cheapest input that has reached it. The mutator is given the parent of a feature on which little
 * time has been spent. So the time goes to providers and ops with new code left, and what has been
 * run again and again gets almost none.
 */
#include <stdlib.h>

#include "fuzz/executor/executor.h"
#include "fuzz/program/generate.h"
#include "fuzz/targets/target.h"

static_assert(MAX_GENERATED_CALLS <= 64, "a parent has a bit for each call");

#define MAX_PARENT_BYTES 4096
/* Features that are drawn for each choice. More would favour the rarest more. */
#define DRAWS 32
/* Mutants of one parent in a row, since most of them can then start warm. */
#define BATCH 16
/*
 * Costs are in calls into libc, each of which takes about a microsecond. They are not measured, so
 * that a random seed gives one campaign.
 */
#define HITS_A_COST 128 /* of edges */
#define PAGES_A_COST 16
#define COST_OF_REACH 8 /* what a feature spends when a run reaches it */
#define COST_OF_COLD_START 48
#define COST_OF_CALL 4
#define COST_OF_SETTING 8
#define COST_OF_FAULT 8

struct parent {
	unsigned int features, size;
	uint64_t failed_calls;
	uint8_t bytes[];
};

struct feature {
	uint32_t spent; /* the runs that reached it, and the work of those that were made for it */
	uint32_t cost;
	struct parent *parent;
};

static struct feature *features;
static uint32_t *reached; /* the numbers of those that have a parent */
static size_t reached_count;
static struct feature *payer; /* for the next run */
static size_t barren_runs;

static struct offer {
	const uint8_t *data;
	size_t size;
	uint32_t work, cost, hits;
	struct parent *parent; /* once a feature has taken it */
	bool is_new;
} offer;

static uint32_t cost_of_run(void)
{
	uint32_t cost = execution.restored_calls ? 1 : COST_OF_COLD_START;

	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		cost += execution.program->settings.given[id] * COST_OF_SETTING;
	for (const struct step *step = execution.steps + execution.restored_calls;
	     step < execution.steps + execution.step_count; step++) {
		cost += COST_OF_CALL + step->call->fault_count * COST_OF_FAULT +
			step->new_pages / PAGES_A_COST;
		for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++)
			cost += step->points[kind];
	}
	return cost;
}

static uint64_t failed_calls(void)
{
	size_t count = MIN(execution.own_calls, execution.step_count);
	uint64_t failed = 0;

	for (size_t index = 0; index < MIN(count, MAX_GENERATED_CALLS); index++)
		failed |= execution.steps[index].status == STATUS_OK ? 0 : BIT(index);
	return failed;
}

static void adopt(struct feature *feature)
{
	if (!offer.parent) {
		offer.parent = calloc(1, sizeof(*offer.parent) + offer.size);
		if (!offer.parent)
			abort();
		offer.parent->size = offer.size;
		offer.parent->failed_calls = failed_calls();
		memcpy(offer.parent->bytes, offer.data, offer.size);
	}
	if (!feature->parent) {
		reached[reached_count++] = feature - features;
		offer.is_new = true;
	} else if (!--feature->parent->features) {
		free(feature->parent);
	}
	feature->parent = offer.parent;
	feature->cost = offer.cost;
	offer.parent->features++;
}

static void spend(struct feature *feature, uint32_t amount)
{
	feature->spent += MIN(amount, UINT32_MAX - feature->spent);
}

void parents_begin(const uint8_t *data, size_t size, size_t counters)
{
	if (!features) {
		features = calloc(MOST_HITS * counters, sizeof(*features));
		reached = calloc(MOST_HITS * counters, sizeof(*reached));
		if (!features || !reached)
			abort();
	}
	offer = (struct offer){ data, MIN(size, MAX_PARENT_BYTES), cost_of_run() };
	/* What is added to a program that ends early is never run. */
	offer.cost = execution.checked_for_leaks ? offer.work : 4 * offer.work;
}

void parents_note(size_t counter, unsigned int hits)
{
	struct feature *feature = &features[counter * MOST_HITS + MIN(hits, MOST_HITS) - 1];

	offer.hits += hits;
	spend(feature, 1);
	if (!feature->parent || offer.cost < feature->cost)
		adopt(feature);
}

bool parents_end(void)
{
	if (payer)
		spend(payer, (offer.work + offer.hits / HITS_A_COST) / COST_OF_REACH);
	payer = NULL;
	barren_runs = offer.is_new ? 0 : barren_runs + 1;
	return offer.is_new;
}

size_t parents_barren_runs(void)
{
	return barren_runs;
}

static struct feature *draw(struct generator *generator)
{
	return &features[reached[random_below(generator, reached_count)]];
}

static struct feature *draw_neglected(struct generator *generator)
{
	struct feature *chosen = draw(generator);

	for (int draws = 1; draws < DRAWS; draws++) {
		struct feature *drawn = draw(generator);

		if (drawn->spent < chosen->spent)
			chosen = drawn;
	}
	return chosen;
}

static size_t copy_parent(const struct feature *feature, uint8_t *data, size_t limit)
{
	memcpy(data, feature->parent->bytes, MIN(feature->parent->size, limit));
	return MIN(feature->parent->size, limit);
}

size_t parents_take(struct generator *generator, uint8_t *data, size_t limit)
{
	static struct feature *chosen;
	static unsigned int taken;

	if (!reached_count)
		return 0;
	if (taken++ % BATCH == 0)
		chosen = draw_neglected(generator);
	payer = chosen;
	return copy_parent(chosen, data, limit);
}

void parents_mark_failures(struct program *program)
{
	for (size_t index = 0; payer && index < MIN(program->count, MAX_GENERATED_CALLS); index++)
		program->calls[index].has_failed = payer->parent->failed_calls & BIT(index);
}

size_t parents_take_any(struct generator *generator, uint8_t *data, size_t limit)
{
	return reached_count ? copy_parent(draw(generator), data, limit) : 0;
}
