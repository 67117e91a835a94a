/* The header lines of a program's text. */
#include <inttypes.h>

#include "fuzz/program/scanner.h"

bool is_setting_keyword(const struct word *word)
{
	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		if (word_is(word, setting_table[id].keyword))
			return true;
	return false;
}

static bool parse_value(struct scanner *scanner, const struct word *word, enum setting_id id,
			uint64_t *value)
{
	const struct setting *setting = &setting_table[id];
	struct nearest nearest = { .typed = word->text };
	char what[80];

	if (!setting->words) {
		if (!scanner_number(scanner, word, 64, value))
			return false;
		return *value <= setting->maximum ||
		       scanner_fail(scanner, word->place, "%s may be from 0 to %" PRIu64,
				    setting->name, setting->maximum);
	}
	for (*value = 0; setting->words[*value]; ++*value) {
		if (word_is(word, setting->words[*value]))
			return true;
		nearest_offer(&nearest, setting->words[*value]);
	}
	snprintf(what, sizeof(what), "%s%s", setting->name ? "value of " : "",
		 setting->name ?: setting->keyword);
	return scanner_unknown(scanner, word, what, &nearest);
}

static bool find_setting(struct scanner *scanner, const struct word *keyword,
			 enum setting_id *result)
{
	struct nearest nearest;
	struct word name;

	for (*result = 0; !word_is(keyword, setting_table[*result].keyword); ++*result)
		;
	if (!setting_table[*result].name) {
		scanner_accept(scanner, "=");
		return true;
	}
	if (!scanner_word(scanner, &name, "a setting's name"))
		return false;
	nearest = (struct nearest){ .typed = name.text };
	for (; *result < SETTING_COUNT; ++*result) {
		if (!word_is(keyword, setting_table[*result].keyword))
			continue;
		if (word_is(&name, setting_table[*result].name))
			return scanner_expect(scanner, "=", "'='");
		nearest_offer(&nearest, setting_table[*result].name);
	}
	return scanner_unknown(scanner, &name, "setting", &nearest);
}

bool parse_settings(struct scanner *scanner, const struct word *keyword, struct settings *settings)
{
	enum setting_id id;

	do {
		struct word word;
		uint64_t value;

		if (!find_setting(scanner, keyword, &id) ||
		    !scanner_word(scanner, &word, "a value") ||
		    !parse_value(scanner, &word, id, &value))
			return false;
		if (settings->given[id] && settings->value[id] != value)
			return scanner_fail(scanner, word.place,
					    "%s was given another value before",
					    setting_table[id].name ?: setting_table[id].keyword);
		settings_set(settings, id, value);
		scanner_accept(scanner, ",");
	} while (setting_table[id].name && !scanner_line_done(scanner));
	return true;
}
