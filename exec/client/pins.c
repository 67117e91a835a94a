/*
 * The process's own copy of what it has pinned, and the mappings that it has to remember. free()
 * asks at every call, so readers take no lock of libc's, and nothing here uses the heap.
 */
#include <sched.h>
#include <sys/mman.h>

#include "exec/client/gate.h"

#define WRITER (1 << 30)
#define NODES_AT_ONCE 4096

static struct intervals pins, mappings[MAPPING_SEGMENT + 1];
static struct interval *spare;
static _Atomic uint64_t count;
static atomic_int users;

/* A signal's handler that comes meanwhile finds the gate shut. Returns how it was. */
static bool begin(int as)
{
	bool was_passed = gate_is_passed;
	int seen = 0;

	gate_is_passed = true;
	while (!atomic_compare_exchange_weak(&users, &seen, seen + as)) {
		if (seen >= WRITER || as == WRITER) {
			seen = 0;
			RAW(sched_yield, 0);
		}
	}
	return was_passed;
}

static void end(int as, bool was_passed)
{
	users -= as;
	gate_is_passed = was_passed;
}

static void give_back(struct interval *node)
{
	node->below[0] = spare;
	spare = node;
}

static void add(struct intervals *tree, struct range range)
{
	struct interval *node;

	if (!spare) {
		long nodes = RAW(mmap, NULL, NODES_AT_ONCE * sizeof(*node), PROT_READ | PROT_WRITE,
				 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		if (nodes < 0) {
			board->lost = ENOMEM;
			return;
		}
		for (size_t i = 0; i < NODES_AT_ONCE; i++)
			give_back((struct interval *)to_pointer(nodes) + i);
	}
	node = spare;
	spare = node->below[0];
	intervals_add(tree, node, range.start, range.start + range.length);
}

static void remove_pin(struct range range)
{
	for_each_overlap(node, &pins, range.start, range.start + 1) {
		if (node->start == range.start && node->end == range.start + range.length) {
			intervals_remove(&pins, node);
			give_back(node);
			return;
		}
	}
}

void pins_change(const struct pin_change *change)
{
	bool was_passed = begin(WRITER);

	if (change->pinned)
		add(&pins, change->range);
	else
		remove_pin(change->range);
	count += change->pinned;
	end(WRITER, was_passed);
}

bool pins_any(void)
{
	return __atomic_load_n(&pins.root, __ATOMIC_RELAXED);
}

uint64_t pins_count(void)
{
	return count;
}

struct range pins_first_in(struct range range)
{
	uint64_t stop = range.start + range.length;
	bool was_passed = begin(1);
	const struct interval *node = intervals_next(&pins, range.start, stop, NULL);

	range.start = node ? MAX(range.start, node->start) : stop;
	range.length = node ? MIN(stop, node->end) - range.start : 0;
	end(1, was_passed);
	return range;
}

bool pins_any_held_by(struct range block)
{
	bool was_passed = begin(1), found = false;

	for_each_overlap(node, &pins, block.start, block.start + block.length) {
		found = block_holds_pin(block, node);
		if (found)
			break;
	}
	end(1, was_passed);
	return found;
}

void pins_add_mapping(enum mapping_kind kind, struct range range)
{
	bool was_passed = begin(WRITER);

	add(&mappings[kind], range);
	end(WRITER, was_passed);
}

struct range pins_find_mapping(enum mapping_kind kind, struct range range, bool forget)
{
	struct range found = {};
	bool was_passed;

	if (!__atomic_load_n(&mappings[kind].root, __ATOMIC_RELAXED))
		return found;
	was_passed = begin(WRITER);
	for_each_overlap(node, &mappings[kind], range.start, range.start + range.length) {
		found = (struct range){ node->start, node->end - node->start };
		if (!forget)
			break;
		intervals_remove(&mappings[kind], node);
		give_back(node);
	}
	end(WRITER, was_passed);
	return found;
}

/* A child has a copy of its parent's memory, which no device reaches. */
void pins_after_fork(void)
{
	/* Another thread may have left them half changed. */
	if (users >= WRITER) {
		mappings[MAPPING_SPECIAL] = mappings[MAPPING_SEGMENT] = (struct intervals){};
		spare = NULL;
	}
	pins = (struct intervals){};
	count = 0;
	users = 0;
}
