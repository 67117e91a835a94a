#include "fuzz/program/contract.h"

void tracker_start(struct tracker *tracker, const struct program *program)
{
	tracker->program = program;
	tracker->unsettled = false;
}

static const char *check_use(const struct tracker *tracker, const struct tracked *object,
			     unsigned int use)
{
	if (object->never_made)
		return "the call that makes it is expected to fail";
	if (object->life == LIFE_GONE)
		return "it has been released, and a program never uses a freed pointer";
	if (tracker->objects[object->original].destroyed && !(use & USE_UNIMPORTS))
		return "its twin has destroyed the kernel object, so it can only be unimported";
	if (use & (USE_ENDS | USE_UNIMPORTS) && object->needers)
		return "other objects still need it, and nothing would refuse the call: release them first";
	if (use & USE_UNIMPORTS && object->holders)
		return "objects that were made through it still point to it: release them first";
	return NULL;
}

/* The context that a call works in: that of its first argument with one. -1 if there is none. */
static int context_of(const struct tracker *tracker, const struct call *call)
{
	for_each_argument(i, call->op) {
		int reference = call_reference(call, i);

		if (reference >= 0 && tracker->objects[reference].context >= 0)
			return tracker->objects[reference].context;
	}
	return -1;
}

struct breach tracker_check(const struct tracker *tracker, const struct call *call)
{
	int context = context_of(tracker, call);

	for_each_argument(i, call->op) {
		int reference = call_reference(call, i);
		unsigned int use = call->op->arguments[i].use;
		const struct tracked *object;
		const char *rule;

		if (reference < 0)
			continue;
		object = &tracker->objects[reference];
		rule = check_use(tracker, object, use);
		if (rule)
			return (struct breach){ rule, i };
		if (object->context < 0 || object->context == context)
			continue;
		if (!(use & USE_TWIN))
			return (struct breach){
				"it belongs to another context, where its handle means something else",
				i
			};
		if (tracker->objects[object->context].original !=
		    tracker->objects[context].original)
			return (struct breach){
				"its context does not share an open file with this one: see ibv_import_device",
				i
			};
	}
	return (struct breach){};
}

/* Adds @change to the counts of all that the object at @index depends on. */
static void count_dependencies(struct tracker *tracker, size_t index, int firm_change, int change)
{
	const struct call *call = &tracker->program->calls[index];
	const struct tracked *object = &tracker->objects[index];

	for_each_argument(i, call->op) {
		unsigned int use = call->op->arguments[i].use;
		int reference = call_reference(call, i);
		struct tracked *used;

		if (reference < 0 || !(use & USE_DEPENDS))
			continue;
		used = &tracker->objects[reference];
		if (use & (USE_NEEDS | USE_BACKS))
			used->needers += firm_change;
		else
			used->holders += firm_change;
		tracker->objects[used->original].dependants += change;
	}
	if (kinds[call->op->makes].in_context) {
		tracker->objects[object->context].needers += firm_change;
		tracker->objects[tracker->objects[object->context].original].dependants += change;
	}
}

static void loosen(struct tracker *tracker, size_t index)
{
	if (tracker->objects[index].firm)
		count_dependencies(tracker, index, -1, 0);
	tracker->objects[index].firm = false;
}

static bool expects_failure(const struct tracker *tracker, const struct call *call)
{
	if (tracker->guesses && (call->has_failed || call->fault_count))
		return true;
	return call->expectation == EXPECT_FAILURE || call->expectation == EXPECT_ERROR;
}

static const struct provider *provider_of(const struct program *program, const struct call *call)
{
	return settings_provider(&program->settings, settings_devices(&program->settings) > 1 &&
							     call_device(program, call) > 0);
}

static bool in_doubt(const struct tracker *tracker, const struct call *call)
{
	if (call->expectation == EXPECT_OK || tracker->guesses)
		return false;
	if (call->fault_count || call->expectation == EXPECT_ANY || tracker->unsettled)
		return true;
	if (!op_suits(call->op, provider_of(tracker->program, call)))
		return true;
	for_each_argument(i, call->op)
		if (call_reference(call, i) >= 0 &&
		    tracker->objects[call->values[i]].life != LIFE_ALIVE)
			return true;
	return false;
}

static void release(struct tracker *tracker, const struct call *call, size_t index,
		    unsigned int use)
{
	struct tracked *object = &tracker->objects[index],
		       *original = &tracker->objects[object->original];
	bool may_be_refused =
		(original->dependants || original->entangled) && call->expectation != EXPECT_OK;

	if (expects_failure(tracker, call))
		return;
	loosen(tracker, index);
	if (in_doubt(tracker, call) || may_be_refused) {
		object->life = LIFE_MAYBE;
		return;
	}
	object->life = LIFE_GONE;
	/* An unimported object's kernel side goes on holding what it held. */
	if (use & USE_UNIMPORTS)
		return;
	count_dependencies(tracker, index, 0, -1);
	original->destroyed = tracker->program->calls[index].op->makes != KIND_CONTEXT;
}

static void make(struct tracker *tracker, size_t index)
{
	const struct call *call = &tracker->program->calls[index];
	struct tracked *object = &tracker->objects[index];

	*object = (struct tracked){ .original = index,
				    .context = -1,
				    .never_made = expects_failure(tracker, call) };
	if (call->op->makes == KIND_CONTEXT)
		object->context = (int16_t)index;
	else if (kinds[call->op->makes].in_context)
		object->context = (int16_t)context_of(tracker, call);
	for_each_argument(i, call->op)
		if (call->op->arguments[i].use & USE_TWIN)
			object->original = tracker->objects[call->values[i]].original;
	if (object->never_made)
		return;
	object->life = in_doubt(tracker, call) ? LIFE_MAYBE : LIFE_ALIVE;
	object->firm = object->life == LIFE_ALIVE;
	count_dependencies(tracker, index, object->firm, 1);
}

void tracker_apply(struct tracker *tracker, size_t index)
{
	const struct call *call = &tracker->program->calls[index];

	if (call->op->makes)
		make(tracker, index);
	for_each_argument(i, call->op) {
		unsigned int use = call->op->arguments[i].use;
		int reference = call_reference(call, i);

		if (reference < 0)
			continue;
		/* A twin may destroy the kernel object, and with it what that held. */
		if (use & (USE_REWIRES | USE_TWIN))
			loosen(tracker, reference);
		if (use & USE_REWIRES)
			tracker->objects[tracker->objects[reference].original].entangled = true;
		if (use & (USE_ENDS | USE_UNIMPORTS))
			release(tracker, call, reference, use);
	}
	tracker->unsettled |= call->op->unsettles;
}

void program_repair(struct program *program)
{
	static struct tracker tracker;
	static bool broken[MAX_STEPS];
	bool any = false;

	tracker_start(&tracker, program);
	for (size_t index = 0; index < program->count; index++) {
		broken[index] = tracker_check(&tracker, &program->calls[index]).rule;
		any |= broken[index];
		if (broken[index])
			tracker.objects[index] =
				(struct tracked){ .never_made = true, .context = -1 };
		else
			tracker_apply(&tracker, index);
	}
	if (any)
		program_remove(program, broken);
}
