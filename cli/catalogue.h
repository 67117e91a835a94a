/* Lists of named things that the runner describes. */
#ifndef CLI_CATALOGUE_H
#define CLI_CATALOGUE_H

#include "cli/cli.h"
#include "seam/settings.h"

/* Keeps only the entries of @reply's list @key that are named, if any is. An unknown name is an
 * error. */
void catalogue_select(json_object *reply, const char *key, const char *what, int count,
		      char **names);
void print_joined(const json_object *words, const char *separator);

bool catalogue_lists(const json_object *words, const char *word);
/* Whether the runner lists @provider for @op. */
bool catalogue_op_suits(const json_object *op, enum provider_id provider);

#endif
