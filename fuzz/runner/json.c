#include "fuzz/runner/json.h"

#include <stdio.h>
#include <stdlib.h>

json_object *json_from_bytes(const void *data, size_t size)
{
	static const char digits[] = "0123456789abcdef";
	char *text = malloc(2 * size + 1);
	const uint8_t *bytes = data;
	json_object *value;

	if (!text)
		abort();
	for (size_t i = 0; i < size; i++) {
		text[2 * i] = digits[bytes[i] >> 4];
		text[2 * i + 1] = digits[bytes[i] & 15];
	}
	value = json_object_new_string_len(text, (int)(2 * size));
	free(text);
	return value;
}

static unsigned int digit_value(char digit)
{
	return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

void *json_to_bytes(json_object *value, size_t *size)
{
	const char *text = json_object_get_string(value);
	uint8_t *bytes;

	*size = json_object_get_string_len(value) / 2;
	bytes = calloc(1, *size + 1);
	if (!bytes)
		abort();
	for (size_t i = 0; i < *size; i++)
		bytes[i] = digit_value(text[2 * i]) << 4 | digit_value(text[2 * i + 1]);
	return bytes;
}

void json_put_rating(json_object *finding, struct rating rating)
{
	json_put_text(finding, "severity", severity_names[severity_of(rating)]);
	json_put_text(finding, "reach", reach_names[rating.reach]);
	json_put_text(finding, "impact", impact_names[rating.impact]);
	json_put_flag(finding, "remote", rating.impact == IMPACT_REMOTE_ACCESS);
}

void json_put_kind(json_object *finding, enum finding_kind kind, enum reach reach)
{
	json_put_text(finding, "kind", finding_kinds[kind].id);
	json_put_text(finding, "check", check_name(finding_kinds[kind].check));
	json_put_rating(finding, (struct rating){ finding_kinds[kind].impact, reach });
}

json_object *json_add_finding(json_object *reply, enum finding_kind kind, const char *subject,
			      const char *function, const char *detail, const char *evidence)
{
	static const char *const lists[] = { "findings", "notes", "skipped", "idle_faults" };
	json_object *finding;
	char title[TITLE_BYTES], *report;

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		if (!json_get(reply, lists[i]))
			json_put_array(reply, lists[i]);
	finding = json_append_object(json_get(reply, "findings"));
	finding_title(title, kind, subject, function);
	json_put_text(finding, "title", title);
	json_put_kind(finding, kind, REACH_ORDINARY);
	json_put_text(finding, "function", function);
	json_put_text(finding, "detail", detail);
	if (asprintf(&report, "%s [%s]\n  %s\n\n%s", title, json_text(finding, "severity"), detail,
		     evidence) < 0)
		abort();
	json_put_text(finding, "report", report);
	free(report);
	return finding;
}
