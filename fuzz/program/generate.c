#include "fuzz/program/generate.h"

#include <string.h>

uint8_t points_seen[OP_NUMBERS][FAULT_KIND_COUNT];

static struct tracker tracker;

static void track_until(const struct generator *generator, const struct program *program,
			size_t position)
{
	tracker.guesses = generator->careful;
	tracker_start(&tracker, program);
	for (size_t index = 0; index < position; index++)
		tracker_apply(&tracker, index);
}

static bool suits_a_device(const struct op *op, const struct settings *settings)
{
	return op_suits(op, settings_provider(settings, 0)) ||
	       (settings_devices(settings) > 1 && op_suits(op, settings_provider(settings, 1)));
}

static bool takes(const struct op *op, enum kind kind)
{
	for_each_argument(i, op)
		if (op->arguments[i].kind == kind)
			return true;
	return false;
}

/* The ops of @areas that take @used, or all of them for KIND_NONE. It ends in NULL. */
static const struct op *const *ops_taking(unsigned int areas, enum kind used)
{
	static const struct op *lists[KIND_COUNT][OP_NUMBERS];
	static unsigned int listed_for[KIND_COUNT];
	const struct op **end = lists[used];

	if (listed_for[used] == areas)
		return lists[used];
	for_each_op(op)
		if (op->run && op->areas & areas && (!used || takes(op, used)))
			*end++ = op;
	*end = NULL;
	listed_for[used] = areas;
	return lists[used];
}

/*
 * An op of the generator's areas that makes @kind and takes @used, where those are given. Now and
 * then one that the provider lacks.
 */
static const struct op *pick_op(struct generator *generator, const struct program *program,
				enum kind kind, enum kind used)
{
	bool any_provider = one_in(generator, 50);
	bool only_sharers = !kind && generator->areas & AREA_THREADS && !one_in(generator, 8);
	const struct op *fitting[OP_NUMBERS];
	unsigned int count = 0;

	for (const struct op *const *at = ops_taking(generator->areas, used); *at; at++) {
		const struct op *op = *at;

		if ((kind && op->makes != kind) || (only_sharers && !op_sharing(op)))
			continue;
		if (any_provider || suits_a_device(op, &program->settings))
			fitting[count++] = op;
	}
	return count ? fitting[random_below(generator, count)] : kind_maker(kind);
}

/* Sets @argument to an earlier object that the contract allows there. False if there is none. */
static bool pick_object(struct generator *generator, const struct program *program, size_t position,
			struct call *call, unsigned int argument)
{
	uint32_t given = call->given;
	int chosen = -1;

	/* The newest is the likeliest. */
	for (size_t index = position; index--;) {
		if (program->calls[index].op->makes != call->op->arguments[argument].kind)
			continue;
		call_set(call, argument, index);
		if (tracker_check(&tracker, call).rule)
			continue;
		chosen = (int)index;
		if (one_in(generator, 2))
			break;
	}
	call->given = given & ~BIT(argument);
	if (chosen >= 0)
		call_set(call, argument, chosen);
	return chosen >= 0;
}

static uint64_t pick_number(struct generator *generator, uint64_t old)
{
	switch (random_below(generator, 8)) {
	case 0:
		return old + random_below(generator, 9) - 4;
	case 1:
		return random_below(generator, 64);
	case 2:
	case 3:
		return random_below(generator, 6) * PAGE_BYTES;
	case 4:
		return random_below(generator, 5 * PAGE_BYTES);
	default:
		return boundary_values[1 + random_below(generator, BOUNDARY_COUNT - 1)];
	}
}

/* Gigabytes cost the ledgers as much time as a hundred programs. A size that none has costs none.
 */
static uint64_t pick_size(struct generator *generator, uint64_t old)
{
	uint64_t size = pick_number(generator, old);

	return size > BIT(24) && size < BIT(40) && !one_in(generator, 16) ? BIT(40) : size;
}

static uint64_t pick_value(struct generator *generator, const struct argument *argument,
			   uint64_t old)
{
	size_t count = 0;

	while (argument->constants && argument->constants[count].name)
		count++;
	if (argument->type == ARGUMENT_FLAGS) {
		if (!count || one_in(generator, 20))
			return old ^ BIT(random_below(generator, argument->bits));
		if (old & (old - 1) && one_in(generator, 6))
			return argument->constants[random_below(generator, count)].value;
		do
			old ^= argument->constants[random_below(generator, count)].value;
		while (one_in(generator, 2));
		return old;
	}
	if (!strcmp(argument->name, "size"))
		return pick_size(generator, old);
	if (!count || one_in(generator, 20))
		return pick_number(generator, old);
	return argument->constants[random_below(generator, count)].value;
}

static void change_value(struct generator *generator, struct call *call, unsigned int index)
{
	const struct argument *argument = &call->op->arguments[index];

	call_set(call, index,
		 pick_value(generator, argument, call_value(call, index)) &
			 argument_mask(argument));
}

void generate_argument(struct generator *generator, struct program *program, size_t index,
		       unsigned int argument)
{
	struct call *call = &program->calls[index], changed = *call;
	unsigned int use = call->op->arguments[argument].use;

	if (call->op->arguments[argument].type != ARGUMENT_OBJECT) {
		if (call_has(call, argument) && one_in(generator, 5))
			call->given &= ~BIT(argument);
		else
			change_value(generator, call, argument);
	} else if (use & USE_OPTIONAL && call_has(call, argument) && one_in(generator, 2)) {
		call->given &= ~BIT(argument);
	} else if (use & USE_NULLABLE && one_in(generator, 8)) {
		call_set(call, argument, NULL_OBJECT);
	} else {
		track_until(generator, program, index);
		if (pick_object(generator, program, index, &changed, argument))
			*call = changed;
	}
}

/* The indices of a call's range. False if it has none. */
static bool find_range(const struct call *call, int *offset, int *length)
{
	*offset = op_argument_index(call->op, "offset");
	*length = op_argument_index(call->op, "length");
	return *offset >= 0 && *length >= 0;
}

bool generate_range(struct generator *generator, const struct program *program, size_t position,
		    struct call *call)
{
	uint64_t start = 0, size = PAGE_BYTES;
	int offset, length;

	if (!find_range(call, &offset, &length))
		return false;
	for (size_t index = position; index--;) {
		const struct call *other = &program->calls[index];
		int its_offset, its_length;

		if (!find_range(other, &its_offset, &its_length))
			continue;
		start = call_value(other, its_offset);
		size = call_value(other, its_length) ?: PAGE_BYTES;
		if (one_in(generator, 2))
			break;
	}
	switch (random_below(generator, 5)) {
	case 0: /* the page before */
		start -= MIN(start, PAGE_BYTES);
		size = PAGE_BYTES;
		break;
	case 1: /* the page after */
		start += size;
		size = PAGE_BYTES;
		break;
	case 2: /* the last page, and the one after */
		start += size - MIN(size, PAGE_BYTES);
		size = 2 * PAGE_BYTES;
		break;
	case 3:
		size = PAGE_BYTES;
		break;
	default:
		break;
	}
	call_set(call, offset, start & argument_mask(&call->op->arguments[offset]));
	call_set(call, length, size & argument_mask(&call->op->arguments[length]));
	return true;
}

void generate_fault(struct generator *generator, struct call *call)
{
	static const uint8_t likely[] = {
		FAULT_ALLOC, FAULT_ALLOC, FAULT_ALLOC, FAULT_ALLOC, FAULT_IOCTL,   FAULT_IOCTL,
		FAULT_IOCTL, FAULT_IOCTL, FAULT_MMAP,  FAULT_MMAP,  FAULT_MADVISE, FAULT_MADVISE,
		FAULT_WRITE, FAULT_OPEN,  FAULT_DUP,   FAULT_SHM,
	};
	struct fault fault = { .kind = likely[random_below(generator, ARRAY_SIZE(likely))] };
	const uint8_t *seen = points_seen[call->op->number];
	const int *errors;

	for (int tries = 0; tries < 8 && !seen[fault.kind]; tries++)
		fault.kind = likely[random_below(generator, ARRAY_SIZE(likely))];
	errors = fault_errors(fault.kind);
	fault.nth =
		1 + random_below(generator,
				 seen[fault.kind] && one_in(generator, 2) ?
					 seen[fault.kind] :
					 BIT(random_below(generator, seen[fault.kind] ? 2 : 5)));
	fault.persistent = one_in(generator, 4);
	while (*errors && one_in(generator, 2))
		fault.error = *errors++;
	if (call->fault_count && (call->fault_count == MAX_FAULTS || one_in(generator, 2)))
		call->faults[random_below(generator, call->fault_count)] = fault;
	else
		call->faults[call->fault_count++] = fault;
}

enum provider_id generate_provider(struct generator *generator)
{
	uint64_t needs = generator->areas == AREA_PYTHON ? CAP(PYVERBS) :
			 generator->areas == AREA_CM	 ? CAP(DATA_PATH) :
							   0;
	enum provider_id id;

	do
		id = random_below(generator, PROVIDER_COUNT);
	while (!provider_has(providers[id], needs));
	return id;
}

void generate_setting(struct generator *generator, struct settings *settings)
{
	/* These change the most about what the libraries do. */
	static const uint8_t likely[] = { SETTING_PROVIDER, SETTING_KERNEL, SETTING_FORK_SAFE,
					  SETTING_GENERATION };
	uint64_t maximum, value;
	enum setting_id id;

	do
		id = one_in(generator, 4) ? likely[random_below(generator, ARRAY_SIZE(likely))] :
					    random_below(generator, SETTING_COUNT);
	while (!setting_suits(id, settings));
	maximum = setting_maximum(id);
	value = setting_table[id].words ? random_below(generator, maximum + 1) :
					  pick_number(generator, settings_get(settings, id));
	if (id == SETTING_PROVIDER || id == SETTING_SECOND_PROVIDER)
		value = generate_provider(generator);
	/* Two devices of one provider share its variables. */
	if (id == SETTING_SECOND_PROVIDER && one_in(generator, 2))
		value = settings_get(settings, SETTING_PROVIDER);
	if (settings->given[id] && one_in(generator, 2))
		settings->given[id] = false;
	else
		settings_set(settings, id,
			     value <= maximum ? value :
						random_below(generator, MIN(maximum, 16) + 1));
}

/* Mostly not one that the device lacks, or that is another target's business. */
static bool wants_optional(struct generator *generator, const struct program *program,
			   enum kind kind)
{
	const struct op *maker = kind_maker(kind);

	return one_in(generator,
		      maker->areas & generator->areas && suits_a_device(maker, &program->settings) ?
			      3 :
			      30);
}

/* Whether to take a risk with a call of @op. If that makes nothing, its users are all skipped. */
static bool dares(struct generator *generator, const struct op *op, uint64_t odds)
{
	return one_in(generator, generator->careful && op->makes ? 20 : odds);
}

/* Inserts a call of @op, and before it whatever that needs. The tracker stands at @position. */
static bool insert(struct generator *generator, struct program *program, size_t *position,
		   const struct op *op, unsigned int depth)
{
	struct call call;

	call_init(&call, op);
	for_each_argument(i, op) {
		const struct argument *argument = &op->arguments[i];
		enum kind kind = argument->kind;

		if (!strcmp(argument->name, "device")) {
			if (settings_devices(&program->settings) > 1)
				call_set(&call, i, one_in(generator, 2));
			continue;
		}
		if (argument->type != ARGUMENT_OBJECT) {
			if (dares(generator, op, depth ? 10 : 4))
				change_value(generator, &call, i);
			continue;
		}
		if ((argument->use & USE_OPTIONAL && !wants_optional(generator, program, kind)) ||
		    pick_object(generator, program, *position, &call, i))
			continue;
		/* Opening a device takes as long as a whole program. */
		if (generator->careful && kind == KIND_CONTEXT)
			return false;
		if (depth > 4 || !insert(generator, program, position,
					 depth > 1 ? kind_maker(kind) :
						     pick_op(generator, program, kind, KIND_NONE),
					 depth + 1))
			return false;
		if (!pick_object(generator, program, *position, &call, i))
			return false;
	}
	if (dares(generator, op, 3))
		generate_range(generator, program, *position, &call);
	if (!depth && !generator->plain && dares(generator, op, 8))
		generate_fault(generator, &call);
	if (tracker_check(&tracker, &call).rule || program->count >= MAX_GENERATED_CALLS ||
	    !program_insert(program, *position, &call))
		return false;
	tracker_apply(&tracker, (*position)++);
	return true;
}

/* Of an object that was made shortly before @position. KIND_NONE if there is none. */
static enum kind pick_recent_kind(struct generator *generator, const struct program *program,
				  size_t position)
{
	while (position--)
		if (program->calls[position].op->makes &&
		    (tracker.objects[position].life != LIFE_GONE || !generator->careful) &&
		    !one_in(generator, 3))
			return program->calls[position].op->makes;
	return KIND_NONE;
}

size_t generate_call(struct generator *generator, struct program *program, size_t position)
{
	track_until(generator, program, position);
	for (int tries = 0; tries < 4; tries++) {
		/* Of hundreds of ops, few have anything to do with what the program has set up. */
		enum kind used = one_in(generator, generator->careful ? 16 : 3) ?
					 KIND_NONE :
					 pick_recent_kind(generator, program, position);
		const struct op *op = pick_op(generator, program, KIND_NONE, used);

		if (op && insert(generator, program, &position, op, 0))
			break;
	}
	return position;
}

void program_generate(struct generator *generator, struct program *program, size_t calls)
{
	program_clear(program);
	while (one_in(generator, 2))
		generate_setting(generator, &program->settings);
	if (generator->plain)
		settings_take_machine(&program->settings, &(struct settings){});
	if (generator->provider >= 0)
		settings_set(&program->settings, SETTING_PROVIDER, generator->provider);
	for (size_t tries = 0; tries < calls && program->count < calls; tries++)
		generate_call(generator, program, program->count);
}
