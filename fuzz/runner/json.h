/* Shorthands over json-c, for the command and its runner. */
#ifndef FUZZ_RUNNER_JSON_H
#define FUZZ_RUNNER_JSON_H

#include <json-c/json.h>

#include "seam/finding_kinds.h"

#define JSON_FLAGS (JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE)

/* @element is a variable of the caller's. */
#define for_each_element(element, array) \
	for (size_t i_##element = 0; ((element) = json_at(array, i_##element)); i_##element++)

/* The getters give NULL, 0 or false for a member that is absent. */
static inline json_object *json_get(const json_object *object, const char *key)
{
	return object ? json_object_object_get(object, key) : NULL;
}

static inline const char *json_text(const json_object *object, const char *key)
{
	return json_object_get_string(json_get(object, key));
}

static inline long long json_number(const json_object *object, const char *key)
{
	return json_object_get_int64(json_get(object, key));
}

static inline bool json_flag(const json_object *object, const char *key)
{
	return json_object_get_boolean(json_get(object, key));
}

static inline size_t json_count(const json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static inline json_object *json_at(const json_object *array, size_t index)
{
	return index < json_count(array) ? json_object_array_get_idx(array, index) : NULL;
}

/* Returns @value, which @object now owns. */
static inline json_object *json_put(json_object *object, const char *key, json_object *value)
{
	json_object_object_add(object, key, value);
	return value;
}

static inline void json_put_text(json_object *object, const char *key, const char *text)
{
	json_put(object, key, text ? json_object_new_string(text) : NULL);
}

static inline void json_put_number(json_object *object, const char *key, long long number)
{
	json_put(object, key, json_object_new_int64(number));
}

static inline void json_put_flag(json_object *object, const char *key, bool flag)
{
	json_put(object, key, json_object_new_boolean(flag));
}

static inline json_object *json_put_array(json_object *object, const char *key)
{
	return json_put(object, key, json_object_new_array());
}

static inline json_object *json_append(json_object *array, json_object *value)
{
	json_object_array_add(array, value);
	return value;
}

static inline json_object *json_append_object(json_object *array)
{
	return json_append(array, json_object_new_object());
}

static inline void json_append_text(json_object *array, const char *text)
{
	json_append(array, json_object_new_string(text));
}

/*
 * Adds a finding that was seen from outside the program's process. @reply may be empty so far.
 * @evidence is shown after @detail.
 */
json_object *json_add_finding(json_object *reply, enum finding_kind kind, const char *subject,
			      const char *function, const char *detail, const char *evidence);

/* Gives @finding its "kind" and "check", and the rating that goes with those and @reach. */
void json_put_kind(json_object *finding, enum finding_kind kind, enum reach reach);
/* "severity", "reach", "impact" and "remote" */
void json_put_rating(json_object *finding, struct rating rating);

/* Bytes travel as hexadecimal digits. */
json_object *json_from_bytes(const void *data, size_t size);
/* The caller frees the result, which has a NUL after its @size bytes. */
void *json_to_bytes(json_object *value, size_t *size);

#endif
