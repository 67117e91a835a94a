/* Reads a finding.txt. The strings that it makes last as long as the process. */
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "fuzz/known/known.h"

static bool is_or_reaches(const struct op *op, const char *pattern)
{
	char name[40];
	int length;

	for (const char *at = op->reaches ?: ""; sscanf(at, "%39s%n", name, &length) == 1;
	     at += length)
		if (!fnmatch(pattern, name, FNM_CASEFOLD))
			return true;
	return !fnmatch(pattern, op->name, FNM_CASEFOLD);
}

static const char *parse_calls(const struct op *ops[static MAX_RULE_OPS], char *names)
{
	size_t count = 0;

	while (names) {
		const char *pattern = strsep(&names, "|");
		size_t before = count;

		for_each_op(op) {
			if (!is_or_reaches(op, pattern))
				continue;
			if (count == MAX_RULE_OPS - 1)
				return "too many calls";
			ops[count++] = op;
		}
		if (count == before)
			return "unknown call";
	}
	return NULL;
}

static const char *parse_fact(uint64_t *facts, const char *name)
{
	for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
		if (!strcasecmp(name, fact_name(fact))) {
			*facts |= BIT(fact);
			return NULL;
		}
	}
	return "unknown fact";
}

/* "alloc|mmap@function" */
static const char *parse_failure(struct condition *condition, char *text)
{
	char *names = strsep(&text, "@");

	*condition = (struct condition){ CONDITION_FAILED, text, 0 };
	while (names) {
		const char *name = strsep(&names, "|");
		enum fault_kind kind = 0;

		while (kind < FAULT_KIND_COUNT && strcasecmp(name, fault_kind_name(kind)) != 0)
			kind++;
		if (kind == FAULT_KIND_COUNT)
			return "unknown kind of fault";
		condition->value |= BIT(kind);
	}
	return text ? NULL : "failed= needs KIND@FUNCTION";
}

/* "NAME|NAME" */
static const char *parse_setting(struct condition *condition, enum condition_type type, char *names)
{
	*condition = (struct condition){ .type = type };
	while (names) {
		const char *name = strsep(&names, "|");
		enum setting_id id = 0;

		while (id < SETTING_COUNT &&
		       strcasecmp(name, setting_table[id].name ?: setting_table[id].keyword) != 0)
			id++;
		if (id == SETTING_COUNT)
			return "unknown setting";
		condition->value |= BIT(id);
	}
	return NULL;
}

static const char *parse_providers(struct rule *rule, char *names)
{
	while (names) {
		enum provider_id id = provider_named(strsep(&names, "|"))->id;

		if (id == PROVIDER_COUNT)
			return "unknown provider";
		rule->providers |= BIT(id);
	}
	return NULL;
}

static const char *parse_comparison(struct condition *condition, char *word)
{
	char *sign = word + strcspn(word, "><&"), *end;
	bool at_least = !strncmp(sign, ">=", 2);

	if (!at_least && *sign != '<' && *sign != '&')
		return "unknown condition";
	*condition = (struct condition){ at_least     ? CONDITION_AT_LEAST :
					 *sign == '<' ? CONDITION_BELOW :
							CONDITION_HAS_BITS,
					 word, strtoull(sign + 1 + at_least, &end, 0) };
	*sign = '\0';
	return *end ? "not a number" : NULL;
}

static char *after(char *text, const char *prefix)
{
	return strncasecmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static const char *parse_condition(struct rule *rule, char *word)
{
	struct condition *condition = &rule->conditions[rule->condition_count];

	if (after(word, "call="))
		return parse_calls(rule->ops, after(word, "call="));
	if (after(word, "beside="))
		return parse_calls(rule->rivals, after(word, "beside="));
	if (after(word, "provider="))
		return parse_providers(rule, after(word, "provider="));
	if (after(word, "with="))
		return parse_fact(&rule->with, after(word, "with="));
	if (after(word, "without="))
		return parse_fact(&rule->without, after(word, "without="));
	if (rule->condition_count++ == MAX_CONDITIONS)
		return "too many conditions";
	if (after(word, "failed="))
		return parse_failure(condition, after(word, "failed="));
	if (after(word, "setting="))
		return parse_setting(condition, CONDITION_SETTING, after(word, "setting="));
	if (after(word, "default="))
		return parse_setting(condition, CONDITION_DEFAULT, after(word, "default="));
	return parse_comparison(condition, word);
}

static const char *parse_rule(struct known *known, enum action action, const char *text)
{
	struct rule *rule = &known->rules[known->rule_count];
	const char *error = NULL;
	char *words, *word;

	if (known->rule_count++ == MAX_RULES)
		return "too many rules";
	*rule = (struct rule){ .action = action, .text = text };
	known->is_race |= action == ACTION_SERIALISE;
	words = rule->words = strdup(text);
	while (!error && (word = strsep(&words, " ")))
		error = parse_condition(rule, word);
	if (!error && action == ACTION_SERIALISE)
		return rule->with || rule->without || rule->condition_count || !rule->ops[0] ||
				       !rule->rivals[0] ?
			       "serialise takes call=, beside= and perhaps provider=" :
			       NULL;
	if (!error && rule->rivals[0])
		return "only serialise takes beside=";
	if (!error && !rule->with && !rule->without && !rule->providers && !rule->condition_count)
		return "a rule must be narrower than a whole call";
	return error;
}

/* That of the NULL at their end, if it is none of @names. */
static unsigned int index_of(const char *name, const char *const *names)
{
	unsigned int index = 0;

	while (names[index] && strcasecmp(name, names[index]) != 0)
		index++;
	return index;
}

/* Format 1 has this in place of an impact and a reach. An impact that gives it stands for it. */
static const char *parse_severity(struct rating *rating, const char *name)
{
	enum severity severity = index_of(name, severity_names);

	if (!rating->impact)
		rating->impact = severity == SEVERITY_HIGH   ? IMPACT_CORRUPTION :
				 severity == SEVERITY_MEDIUM ? IMPACT_WRONG_RESULT :
							       IMPACT_UNDEFINED;
	return NULL;
}

static const char *parse_field(struct known *known, char *line)
{
	static const char *const actions[] = { [ACTION_AVOID] = "avoid: ",
					       [ACTION_TOLERATE] = "tolerate: ",
					       [ACTION_TOLERATE_LATER] = "tolerate-later: ",
					       [ACTION_SERIALISE] = "serialise: " };
	const struct {
		const char *label, **value;
	} fields[] = {
		{ "summary: ", &known->summary },     { "needs: ", &known->needs },
		{ "formerly: ", &known->formerly },   { "versions: ", &known->versions },
		{ "confirmed: ", &known->confirmed }, { "cause: ", &known->cause },
		{ "sanitizer: ", &known->sanitizer },
	};

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		if (after(line, fields[i].label)) {
			*fields[i].value = after(line, fields[i].label);
			return NULL;
		}
	}
	if (after(line, "impact: ")) {
		known->rating.impact = index_of(after(line, "impact: "), impact_names);
		return known->rating.impact < IMPACT_COUNT ? NULL : "unknown impact";
	}
	if (after(line, "reach: ")) {
		known->rating.reach = index_of(after(line, "reach: "), reach_names);
		return known->rating.reach < REACH_COUNT ? NULL : "unknown reach";
	}
	if (after(line, "severity: "))
		return parse_severity(&known->rating, after(line, "severity: "));
	for (enum action action = 0; action < ARRAY_SIZE(actions); action++)
		if (after(line, actions[action]))
			return parse_rule(known, action, after(line, actions[action]));
	if (!after(line, "title: "))
		return "unknown field";
	if (known->title_count == MAX_TITLES)
		return "too many titles";
	known->titles[known->title_count++] = after(line, "title: ");
	return NULL;
}

/* Takes one field, with the indented lines that continue it, and makes each run of blanks a space.
 */
static char *take_field(const char **text, unsigned int *line)
{
	char *field = calloc(1, strlen(*text) + 1), *to = field;
	const char *at = *text;
	bool blank = false;

	while (field && *at) {
		char next = *at++;

		*line += next == '\n';
		if (next == '\n' && *at != ' ' && *at != '\t')
			break;
		if (!isspace((unsigned char)next)) {
			if (blank && to > field)
				*to++ = ' ';
			*to++ = next;
		}
		blank = isspace((unsigned char)next);
	}
	*text = at;
	return field;
}

const char *known_parse(struct known *known)
{
	const char *text = known->description, *error = NULL;
	unsigned int line = 1, first = 1;
	static char message[80];

	if (!strncmp(text, "\xef\xbb\xbf", 3))
		text += 3;
	while (*text && !error) {
		char *field;

		first = line;
		field = take_field(&text, &line);
		if (!field)
			error = "out of memory";
		else if (*field)
			error = parse_field(known, field); // NOLINT(clang-analyzer-unix.Malloc)
		else
			free(field);
	}
	if (!error &&
	    !(known->summary && known->rating.impact && known->versions && known->confirmed &&
	      known->cause && known->title_count && known->rule_count))
		error = "a field, a title or a rule is missing";
	if (!error)
		return NULL;
	snprintf(message, sizeof(message), "%u: %s", first, error);
	return message;
}
