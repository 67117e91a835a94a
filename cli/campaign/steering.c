#include "cli/campaign/steering.h"

/* The JSON has the rest. */
#define LEAST_PERCENT 0.5

json_object *steering_describe(const struct board *board, const json_object *known)
{
	json_object *list = json_object_new_array();

	for (enum provider_id id = 0; id < PROVIDER_COUNT; id++) {
		const struct provider_counts *counts = &board->providers[id];
		json_object *entry, *cut_short;

		if (!counts->programs)
			continue;
		entry = json_append_object(list);
		json_put_text(entry, "provider", providers[id]->name);
		json_put_number(entry, "programs", (long long)counts->programs);
		json_put_number(entry, "checked_for_leaks", (long long)counts->checked_for_leaks);
		cut_short = json_put(entry, "cut_short", json_object_new_object());
		for (size_t i = 0; i < MIN(json_count(known), MAX_COUNTED_KNOWN); i++)
			if (counts->cut_short[i])
				json_put_number(cut_short, json_text(json_at(known, i), "name"),
						(long long)counts->cut_short[i]);
	}
	return list;
}

static double percent(long long count, const json_object *entry)
{
	return 100.0 * (double)count / (double)json_number(entry, "programs");
}

static void print_rules(const json_object *entry)
{
	long long others = 0;

	json_object_object_foreach(json_get(entry, "cut_short"), name, value)
	{
		long long count = json_object_get_int64(value);

		if (percent(count, entry) >= LEAST_PERCENT)
			printf("  %s %.1f%%", name, percent(count, entry));
		else
			others += count;
	}
	if (others)
		printf("  rarer ones %.1f%%", percent(others, entry));
}

void steering_print(const json_object *list)
{
	json_object *entry;

	printf("  %-11s %9s %11s  %s\n", "provider", "programs", "leak check", "cut short by");
	for_each_element(entry, list) {
		printf("  %-11s %9lld %10.1f%%", json_text(entry, "provider"),
		       json_number(entry, "programs"),
		       percent(json_number(entry, "checked_for_leaks"), entry));
		print_rules(entry);
		putchar('\n');
	}
}
