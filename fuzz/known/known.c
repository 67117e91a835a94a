#include "fuzz/known/known.h"

#include <fnmatch.h>
#include <stdlib.h>

const struct known *known_probed;
bool known_unprobed;

void known_load(void)
{
	for_each_known(known) {
		const char *error = known->summary ? NULL : known_parse(known);

		if (error) {
			fprintf(stderr, "reproducers/%s/finding.txt:%s\n", known->name, error);
			exit(2);
		}
	}
}

static bool failed_under(const struct step *step, const struct condition *condition)
{
	for (const struct failure *failure = step->failures; failure; failure = failure->earlier)
		if (condition->value & BIT(failure->kind) &&
		    stack_contains(&failure->stack, condition->name))
			return true;
	return false;
}

static bool is_given(enum setting_id id)
{
	return seam.settings->given[id];
}

static bool is_changed(enum setting_id id)
{
	return setting(id) != setting_table[id].fallback;
}

static bool any_setting(uint64_t ids, bool (*test)(enum setting_id id))
{
	for (; ids; ids &= ids - 1)
		if (test(__builtin_ctzll(ids)))
			return true;
	return false;
}

static bool condition_holds(const struct condition *condition, const struct step *step)
{
	int argument;

	if (condition->type == CONDITION_FAILED)
		return failed_under(step, condition);
	if (condition->type == CONDITION_SETTING)
		return any_setting(condition->value, is_given);
	if (condition->type == CONDITION_DEFAULT)
		return !any_setting(condition->value, is_changed);
	argument = op_argument_index(step->call->op, condition->name);
	if (argument < 0)
		return false;
	if (condition->type == CONDITION_AT_LEAST)
		return call_value(step->call, argument) >= condition->value;
	if (condition->type == CONDITION_BELOW)
		return call_value(step->call, argument) < condition->value;
	return call_value(step->call, argument) & condition->value;
}

static uint64_t providers_of(const struct rule *rule)
{
	return rule->providers ?: UINT64_MAX;
}

static bool is_listed(const struct op *const *listed, const struct op *op)
{
	while (*listed && *listed != op)
		listed++;
	return *listed;
}

static bool is_for_op(const struct rule *rule, const struct op *op)
{
	return !rule->ops[0] || is_listed(rule->ops, op);
}

static bool are_rivals(const struct rule *rule, const struct call *one, const struct call *other)
{
	return (BIT(settings_provider(seam.settings, 0)->id) |
		BIT(settings_provider(seam.settings, settings_devices(seam.settings) - 1)->id)) &
		       providers_of(rule) &&
	       one->thread != other->thread && is_listed(rule->ops, one->op) &&
	       is_listed(rule->rivals, other->op);
}

const struct known *known_to_serialise(const struct call *one, const struct call *other)
{
	for_each_known(known) {
		for (size_t i = 0; known->is_race && i < known->rule_count; i++) {
			const struct rule *rule = &known->rules[i];

			if (rule->action == ACTION_SERIALISE && known_steers(known) &&
			    (are_rivals(rule, one, other) || are_rivals(rule, other, one)))
				return known;
		}
	}
	return NULL;
}

/* One that opens a device has listed them all, even if it then found none to open. */
static bool has_run(const struct step *step)
{
	return step->status != STATUS_SKIPPED || step->call->op->makes == KIND_CONTEXT;
}

static bool rule_holds(const struct rule *rule, const struct step *step)
{
	if (~step->facts & rule->with || step->facts & rule->without || !has_run(step) ||
	    !(step->providers & providers_of(rule)) || !is_for_op(rule, step->call->op))
		return false;
	for (size_t i = 0; i < rule->condition_count; i++)
		if (!condition_holds(&rule->conditions[i], step))
			return false;
	return true;
}

static bool needs_failure(const struct rule *rule)
{
	for (size_t i = 0; i < rule->condition_count; i++)
		if (rule->conditions[i].type == CONDITION_FAILED)
			return true;
	return false;
}

/*
 * This runs for every call, so each op has lists of the few rules that can hold in it: before
 * anything has failed, and after. They end with an empty row.
 */
static struct avoidance {
	const struct known *known;
	const struct rule *rule;
	uint64_t providers;
} * avoidances[OP_NUMBERS][2];

const struct known *known_to_avoid(const struct step *step)
{
	const struct avoidance *at = avoidances[step->call->op->number][!!step->failures];

	for (; at && at->known; at++)
		if (step->providers & at->providers && rule_holds(at->rule, step))
			return at->known;
	return NULL;
}

static void list_avoidances(const struct op *op, bool after_failure)
{
	struct avoidance **list = &avoidances[op->number][after_failure];
	size_t count = 0;

	free(*list);
	*list = NULL;
	for_each_known(known) {
		for (size_t i = 0; i < known->rule_count && known_steers(known); i++) {
			const struct rule *rule = &known->rules[i];

			if (rule->action != ACTION_AVOID || !is_for_op(rule, op) ||
			    needs_failure(rule) > after_failure)
				continue;
			*list = realloc(*list, (count + 2) * sizeof(**list));
			if (!*list)
				abort();
			(*list)[count++] = (struct avoidance){ known, rule, providers_of(rule) };
			(*list)[count] = (struct avoidance){};
		}
	}
}

static bool is_literal(char letter)
{
	return letter != '*' && letter != '?' && letter != '[' && letter != ']' && letter != '\\';
}

/* A campaign tries every pattern on many a program, and nearly all differ at one end. */
static bool title_matches(const char *pattern, const char *title, size_t length)
{
	size_t left = 0;

	for (; pattern[left] && is_literal(pattern[left]); left++)
		if (pattern[left] != title[left])
			return false;
	while (pattern[left])
		left++;
	while (left && is_literal(pattern[--left]))
		if (!length || pattern[left] != title[--length])
			return false;
	return !fnmatch(pattern, title, 0);
}

struct title {
	const char *text;
	size_t length;
	const char *unsure; /* where it names no one call, or NULL */
};

static struct title title_of(const struct finding *finding)
{
	return (struct title){ finding->title, strlen(finding->title),
			       strstr(finding->title, OVERLAPPING_CALLS) };
}

static bool has_title(const struct known *known, const struct title *title)
{
	for (size_t i = 0; i < known->title_count; i++)
		if (title_matches(known->titles[i], title->text, title->length) ||
		    (title->unsure &&
		     !strncmp(known->titles[i], title->text, title->unsure - title->text)))
			return true;
	return false;
}

/* TSan sees a race between calls that merely might have overlapped. */
static bool have_raced(const struct rule *rule, const struct step *steps, size_t count)
{
	for (const struct step *one = steps; one < steps + count; one++)
		for (const struct step *other = steps;
		     is_for_op(rule, one->call->op) && other < steps + count; other++)
			if (are_rivals(rule, one->call, other->call) &&
			    (WITH_TSAN || (one->overlapped && other->overlapped)))
				return true;
	return false;
}

static bool explains(const struct rule *rule, const struct finding *finding,
		     const struct step *steps, size_t count)
{
	if (rule->action == ACTION_SERIALISE)
		return have_raced(rule, steps, count);
	if (rule->action == ACTION_TOLERATE && finding->call < 0)
		return false;
	if (rule->action == ACTION_TOLERATE && rule_holds(rule, &steps[finding->call]))
		return true;
	/* What one of them does may be found in another. */
	if (rule->action == ACTION_TOLERATE && !steps[finding->call].overlapped)
		return false;
	while (count--)
		if ((rule->action != ACTION_TOLERATE || steps[count].overlapped) &&
		    rule_holds(rule, &steps[count]))
			return true;
	return false;
}

/* What is tolerated comes whether or not threads race. Of the rest, a race's rule says the most. */
static int rank_of(const struct known *known, const struct rule *rule)
{
	int rank = rule->action == ACTION_TOLERATE ? 2 : rule->action == ACTION_SERIALISE;

	return known_steers(known) || known_unprobed ? 3 + rank : rank;
}

const struct known *known_explaining(const struct finding *finding, const struct step *steps,
				     size_t count)
{
	struct title title = title_of(finding);
	const struct known *best = NULL;
	int best_rank = -1;

	for_each_known(known) {
		if ((known_probed && known != known_probed) || !has_title(known, &title))
			continue;
		for (size_t i = 0; i < known->rule_count; i++) {
			int rank = rank_of(known, &known->rules[i]);

			if (rank > best_rank && explains(&known->rules[i], finding, steps, count)) {
				best = known;
				best_rank = rank;
			}
		}
	}
	return best;
}

bool known_tolerates(const struct finding *finding, const struct step *steps)
{
	struct title title = title_of(finding);

	for_each_known(known)
		for (size_t i = 0; i < known->rule_count; i++)
			if (known->rules[i].action == ACTION_TOLERATE && has_title(known, &title) &&
			    explains(&known->rules[i], finding, steps, 0))
				return true;
	return false;
}

unsigned int known_activate_if(bool (*test)(struct known *known))
{
	unsigned int active = 0;

	for_each_known(known) {
		known->active = !known->untested && test(known);
		active += known->active;
	}
	for_each_op(op) {
		list_avoidances(op, false);
		list_avoidances(op, true);
	}
	known_probed = NULL;
	return active;
}
