/* The tree of intervals, against a plain array, over seeded random changes. */
#include "base/intervals.h"

#include "fuzz/program/generate.h"
#include "tests/unit/support.h"

#define NODES 200
#define SPACE 1000

static struct interval nodes[NODES];
static bool is_in[NODES];

static void assert_finds_all(const struct intervals *tree, uint64_t start, uint64_t end)
{
	size_t expected = 0, found = 0;
	uint64_t previous = 0;

	for (size_t i = 0; i < NODES; i++)
		expected += is_in[i] && nodes[i].start < end && nodes[i].end > start;
	for_each_overlap(node, tree, start, end) {
		assert_true(is_in[node - nodes] && node->start < end && node->end > start);
		assert_true(node->start >= previous);
		previous = node->start;
		found++;
	}
	assert_int_equal(found, expected);
}

static void overlaps_are_those_of_a_search(void **state)
{
	struct generator generator = { 1 };
	struct intervals tree = {};

	for (int round = 0; round < 20000; round++) {
		size_t i = random_below(&generator, NODES);
		uint64_t start = random_below(&generator, SPACE);

		if (is_in[i])
			intervals_remove(&tree, &nodes[i]);
		else
			intervals_add(&tree, &nodes[i], start,
				      start + 1 + random_below(&generator, round % 7 ? 10 : SPACE));
		is_in[i] = !is_in[i];
		start = random_below(&generator, SPACE);
		assert_finds_all(&tree, start, start + 1 + random_below(&generator, 50));
	}
	for_each_overlap(node, &tree, 0, UINT64_MAX)
		intervals_remove(&tree, node);
	assert_null(tree.root);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(overlaps_are_those_of_a_search) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
