/* Finds the valid name that is nearest to a mistyped one. */
#ifndef BASE_NEAREST_H
#define BASE_NEAREST_H

#include <ctype.h>
#include <string.h>

#include "base/util.h"

struct nearest {
	const char *typed;
	const char *best; /* NULL until something has been offered */
	size_t distance;
};

/* Edits of one letter, without regard to case. Only the start of a long name counts. */
static inline size_t edit_distance(const char *a, const char *b)
{
	size_t row[65], columns = strnlen(b, ARRAY_SIZE(row) - 1);

	for (size_t j = 0; j <= columns; j++)
		row[j] = j;
	for (size_t i = 0; a[i] && i < ARRAY_SIZE(row); i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= columns; j++) {
			size_t replace = diagonal + (tolower((unsigned char)a[i]) !=
						     tolower((unsigned char)b[j - 1]));

			diagonal = row[j];
			row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[columns];
}

static inline void nearest_offer(struct nearest *nearest, const char *name)
{
	size_t distance = edit_distance(nearest->typed, name);

	if (!nearest->best || distance < nearest->distance) {
		nearest->best = name;
		nearest->distance = distance;
	}
}

#endif
