/*
 * What the engine is told of a run, beyond the libraries' edges.
 *
 * A *situation* is a state that no edge shows, such as a buffer that is mapped again after a failed
 * attempt. Each counts as an edge of its own, so an input that reaches a new one is kept.
 */
#include <emmintrin.h>

#include "fuzz/executor/executor.h"
#include "fuzz/program/generate.h"
#include "fuzz/targets/target.h"
#include "seam/threads/threads.h"

static_assert(MAX_ARGUMENTS <= 1 << 5 && OP_NUMBERS <= 1 << 11, "each has its bits in a situation");

#define SITUATIONS 8192

enum aspect {
	ASPECT_FACT,
	ASPECT_FORK,
	ASPECT_VALUE,
	ASPECT_MAKER,
	ASPECT_RETRY,
	ASPECT_AGAIN,
	ASPECT_TURN,
};

/* Only the engine reads these two, so without "used" the compiler would drop them. */
static uint8_t situations[SITUATIONS] __attribute__((section("__libfuzzer_extra_counters"), used));
/* AFL++ gives each word of this section a place in its map. */
static uint32_t places[SITUATIONS] __attribute__((section("__sancov_guards"), used));

extern uint8_t *afl_map __asm__("__afl_area_ptr") __attribute__((weak));
extern uint32_t afl_map_size __asm__("__afl_final_loc") __attribute__((weak));
extern uint8_t counters[] __asm__("__start___sancov_cntrs") __attribute__((weak));
extern uint8_t counters_end[] __asm__("__stop___sancov_cntrs") __attribute__((weak));

bool engine_is_afl(void)
{
	return &afl_map;
}

UNCHECKED static void count(const struct step *step, enum aspect aspect, uint64_t detail)
{
	uint64_t number =
		((detail << 3 | aspect) << 11 | step->call->op->number) * 0x9e3779b97f4a7c15ULL >>
		40;

	if (engine_is_afl())
		afl_map[((volatile uint32_t *)places)[number % SITUATIONS]] = 1;
	else
		situations[number % SITUATIONS] = 1;
}

/* Where sizes and offsets go wrong: at nothing, and at the ends of 32 and 64 bits. */
static unsigned int class_of(const struct argument *argument, uint64_t value)
{
	for (const struct constant *named = argument->constants;
	     argument->type == ARGUMENT_CHOICE && named->name; named++)
		if (named->value == value)
			return 4 + (named - argument->constants);
	return !value								? 1 :
	       value > argument_mask(argument) - BIT(14) && argument->bits > 16 ? 2 :
	       value >= INT32_MAX						? 3 :
										  0;
}

/* @history has, for each object, the latest step that took it. */
static void count_object(const struct step *step, unsigned int i, const struct step **history)
{
	int reference = call_reference(step->call, i);
	const struct step *earlier = history[reference];
	enum kind kind = step->call->op->arguments[i].kind;

	/* These are in every call, and are much the same however they were made. */
	if (kind == KIND_CONTEXT || kind == KIND_PD)
		return;
	count(step, ASPECT_MAKER, execution.steps[reference].call->op->number);
	if (earlier && earlier->call->op == step->call->op)
		count(step, earlier->faults_fired ? ASPECT_RETRY : ASPECT_AGAIN,
		      step->faults_fired);
	history[reference] = step;
}

static void count_step(const struct step *step, const struct step **history)
{
	const struct call *call = step->call;

	for (uint64_t facts = step->facts; facts; facts &= facts - 1)
		count(step, step->facts & FACT(FORK_TRACKING) ? ASPECT_FORK : ASPECT_FACT,
		      __builtin_ctzll(facts) * 2 + (step->status == STATUS_OK));
	for (unsigned int i = 0; call->given >> i; i++) {
		const struct argument *argument = &call->op->arguments[i];

		if (call_reference(call, i) >= 0)
			count_object(step, i, history);
		else if (call_has(call, i) && argument->type != ARGUMENT_FLAGS)
			count(step, ASPECT_VALUE, class_of(argument, call->values[i]) << 5 | i);
	}
	for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++)
		points_seen[call->op->number][kind] =
			MAX(points_seen[call->op->number][kind], step->points[kind]);
}

/* By offset, so that a random seed gives the same campaign wherever the code is loaded. */
static uint64_t site_of(const struct turn *turn)
{
	return turn->at.stack.depth ? turn->at.stack.frames[0] - (uintptr_t)count_step : 0;
}

/* Where a thread pauses while another runs, and where each then has to wait. */
static void count_turns(void)
{
	uint64_t earlier = 0;

	for (const struct turn *turn = turns; turn < turns + turn_count; turn++) {
		const struct step *step = &execution.steps[turn->at.call];

		if (turn->type == TURN_GOES_ON || !step->overlapped)
			continue;
		count(step, ASPECT_TURN,
		      hash_mix(turn->type == TURN_WAITS ? earlier : 0, site_of(turn)) >> 16);
		earlier = site_of(turn);
	}
}

/* AFL++'s map has the situations too. */
static struct range edges(void)
{
	if (engine_is_afl())
		return (struct range){ (uintptr_t)afl_map, afl_map_size };
	return (struct range){ (uintptr_t)counters, (uintptr_t)counters_end - (uintptr_t)counters };
}

UNCHECKED static void take_hit(uint8_t *hits, size_t counter)
{
	parents_note(counter, *hits);
	*hits = MIN(*hits, MOST_HITS);
}

/* A bit for each of 64 counters. */
UNCHECKED static uint64_t not_zero(const uint8_t *hits)
{
	uint64_t zeroes = 0;

	for (size_t at = 0; at < 64; at += sizeof(__m128i))
		zeroes |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(
				  _mm_loadu_si128((const void *)&hits[at]), (__m128i){}))
			  << at;
	return ~zeroes;
}

/* Nearly all are zero. @first is the number of the first counter. */
UNCHECKED static void take_hits(uint8_t *hits, size_t size, size_t first)
{
	size_t at = 0;

	for (; at + 64 <= size; at += 64)
		for (uint64_t set = not_zero(&hits[at]); set; set &= set - 1)
			take_hit(&hits[at + __builtin_ctzll(set)],
				 first + at + __builtin_ctzll(set));
	for (; at < size; at++)
		if (hits[at])
			take_hit(&hits[at], first + at);
}

bool feedback_give(const uint8_t *data, size_t size)
{
	static const struct step *history[MAX_STEPS];
	bool is_new;

	for (size_t index = 0; index < MIN(execution.step_count, execution.own_calls); index++) {
		history[index] = NULL;
		if (execution.steps[index].status != STATUS_SKIPPED)
			count_step(&execution.steps[index], history);
	}
	count_turns();
	parents_begin(data, size, SITUATIONS + edges().length);
	take_hits(situations, SITUATIONS, 0);
	take_hits(to_pointer(edges().start), edges().length, SITUATIONS);
	is_new = parents_end();
	/* libFuzzer would take as long over a mutant that has nothing new as it took to run. */
	if (!is_new && input_is_mutant && !engine_is_afl()) {
		zero_unchecked(situations, SITUATIONS);
		zero_unchecked(to_pointer(edges().start), edges().length);
	}
	return is_new;
}

void feedback_save(struct snapshot *snapshot)
{
	snapshot_keep(snapshot, to_pointer(edges().start), edges().length);
}
