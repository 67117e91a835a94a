#include "cli/replay/catalogue.h"

#include "base/nearest.h"

bool catalogue_is_named(const json_object *entry, const char *name)
{
	return !strcasecmp(json_text(entry, "name"), name) ||
	       (json_text(entry, "formerly") && !strcasecmp(json_text(entry, "formerly"), name));
}

static json_object *entry_named(const json_object *entries, const char *what, const char *name)
{
	struct nearest nearest = { .typed = name };
	json_object *entry;

	for_each_element(entry, entries) {
		if (catalogue_is_named(entry, name))
			return entry;
		nearest_offer(&nearest, json_text(entry, "name"));
	}
	die(EXIT_USAGE, "there is no %s '%s'; did you mean '%s'?", what, name, nearest.best ?: "");
}

void catalogue_select(json_object *reply, const char *key, const char *what, int count,
		      char **names)
{
	json_object *chosen;

	if (!count)
		return;
	chosen = json_object_new_array();
	for (int i = 0; i < count; i++)
		json_append(chosen,
			    json_object_get(entry_named(json_get(reply, key), what, names[i])));
	json_put(reply, key, chosen);
}

void print_joined(const json_object *words, const char *separator)
{
	for (size_t i = 0; i < json_count(words); i++)
		printf("%s%s", i ? separator : "", json_object_get_string(json_at(words, i)));
}

bool catalogue_lists(const json_object *words, const char *word)
{
	json_object *entry;

	for_each_element(entry, words)
		if (!strcmp(json_object_get_string(entry), word))
			return true;
	return false;
}

bool catalogue_op_suits(const json_object *op, enum provider_id provider)
{
	return catalogue_lists(json_get(op, "providers"),
			       setting_table[SETTING_PROVIDER].words[provider]);
}
