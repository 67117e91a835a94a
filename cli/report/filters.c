/* Counts of the causes that also filter them. The page runs no script, so they are radio buttons.
 */
#include <string.h>

#include "cli/markup.h"
#include "cli/report/report.h"

static const char *const keys[] = { "severity", "reach", "provider" };

/* A stored value may be anything, and this goes into a style sheet. */
static const char *value_of(const json_object *cause, const char *key)
{
	const char *value = json_text(cause, key);

	return value && !value[strspn(value, "abcdefghijklmnopqrstuvwxyz0123456789_")] ? value :
											 "unknown";
}

static void buttons_print(FILE *out, const char *key, const json_object *counts)
{
	json_object_object_foreach(counts, value, count) markup(
		out,
		"<label><input type=\"radio\" name=\"%s\" id=\"%s-%s\">%s <b>%d</b></label>\n"
		"<style>body:has(#%s-%s:checked) [data-%s]:not([data-%s=\"%s\"]){display:none}</style>\n",
		key, key, value, value, json_object_get_int(count), key, value, key, key, value);
}

void filters_print(FILE *out, const json_object *causes)
{
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		json_object *counts = json_object_new_object(), *cause;

		for_each_element(cause, causes)
			json_put_number(counts, value_of(cause, keys[i]),
					json_number(counts, value_of(cause, keys[i])) + 1);
		markup(out,
		       "<fieldset><legend>%s</legend><label><input type=\"radio\" name=\"%s\" checked>all</label>\n",
		       keys[i], keys[i]);
		buttons_print(out, keys[i], counts);
		fputs("</fieldset>\n", out);
		json_object_put(counts);
	}
}

void filters_mark(FILE *out, const json_object *cause)
{
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		markup(out, " data-%s=\"%s\"", keys[i], value_of(cause, keys[i]));
}
