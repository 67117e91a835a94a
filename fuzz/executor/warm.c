#include "fuzz/executor/warm.h"

#include "fuzz/executor/executor.h"

#include "seam/state/snapshot.h"

#define OPENINGS 512
#define MAX_OPENING_CALLS 3

static struct opening {
	uint64_t hash;
	const struct program *program; /* the state points into it */
	struct settings settings;
	size_t count;
	struct call calls[MAX_OPENING_CALLS];
	struct snapshot *snapshot;
	bool saved; /* or else it only owns blocks */
} openings[OPENINGS];

static struct opening *recording;

/* 0 if the program has no opening that a snapshot could stand for. */
static size_t opening_calls(const struct program *program)
{
	for (size_t i = 0; i < MIN(program->count, MAX_OPENING_CALLS); i++) {
		const struct call *call = &program->calls[i];

		if (call->fault_count || call->pause.nth || call->thread ||
		    call->expectation > EXPECT_ANY || call->op->areas == AREA_CM)
			break;
		if (call->op->makes == KIND_CONTEXT)
			return call->op->areas == AREA_PYTHON ? 0 : i + 1;
	}
	return 0;
}

static uint64_t hash_opening(const struct program *program, size_t count)
{
	uint64_t hash = 0;

	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		if (program->settings.given[id])
			hash = hash_mix(hash_mix(hash, id + 1), program->settings.value[id]);
	for (const struct call *call = program->calls; call < &program->calls[count]; call++) {
		hash = hash_mix(hash, call->op->number);
		for (unsigned int i = 0; call->given >> i; i++)
			hash = hash_mix(hash, call_value(call, i));
	}
	return hash;
}

static bool is_same_call(const struct call *call, const struct call *other)
{
	if (call->op != other->op || call->given != other->given)
		return false;
	for (unsigned int i = 0; call->given >> i; i++)
		if (call_value(call, i) != call_value(other, i))
			return false;
	return true;
}

static bool opens(const struct opening *opening, const struct program *program, size_t count)
{
	const struct settings *settings = &program->settings;

	if (opening->program != program || opening->count != count)
		return false;
	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		if (settings->given[id] != opening->settings.given[id] ||
		    (settings->given[id] && settings->value[id] != opening->settings.value[id]))
			return false;
	for (size_t i = 0; i < count; i++)
		if (!is_same_call(&opening->calls[i], &program->calls[i]))
			return false;
	return true;
}

static void forget(struct opening *opening)
{
	snapshot_free(opening->snapshot);
	opening->snapshot = NULL;
	opening->program = NULL;
	opening->saved = false;
}

size_t warm_start(void)
{
	const struct program *program = execution.program;
	size_t count = opening_calls(program);
	struct opening *opening;
	uint64_t hash;

	recording = NULL;
	if (!WITH_SNAPSHOTS || !execution.warm || !seam.backend->save || !count)
		return 0;
	hash = hash_opening(program, count);
	opening = &openings[(hash >> 32) % OPENINGS];
	if (opens(opening, program, count)) {
		if (!opening->saved)
			return 0;
		snapshot_restore(opening->snapshot);
		return count;
	}
	/* Many an opening is never met again, so the first time only its hash is noted. */
	if (opening->hash != hash) {
		opening->hash = hash;
		return 0;
	}
	forget(opening);
	opening->program = program;
	opening->settings = program->settings;
	opening->count = count;
	memcpy(opening->calls, program->calls, count * sizeof(*opening->calls));
	opening->snapshot = snapshot_new();
	seam_record(opening->snapshot);
	recording = opening;
	return 0;
}

void warm_note_step(size_t index)
{
	struct opening *opening = recording;

	if (!opening || index + 1 < opening->count)
		return;
	recording = NULL;
	seam_record(NULL);
	if (execution.verdict_count || execution.steered || !seam_save(opening->snapshot))
		return;
	model_save(opening->snapshot, opening->count);
	snapshot_keep(opening->snapshot, execution.steps, opening->count * sizeof(struct step));
	if (execution.on_snapshot)
		execution.on_snapshot(opening->snapshot);
	opening->saved = true;
}

void warm_forget(void)
{
	for (size_t i = 0; i < OPENINGS; i++)
		forget(&openings[i]);
}
