/* Lists of named things that the runner describes. */
#ifndef CLI_REPLAY_CATALOGUE_H
#define CLI_REPLAY_CATALOGUE_H

#include "abi/settings.h"
#include "cli/cli.h"

/* By its name, or by its former one. */
bool catalogue_is_named(const json_object *entry, const char *name);
/* Keeps only the entries of @reply's list @key that are named, if any is. An unknown name is an
 * error. */
void catalogue_select(json_object *reply, const char *key, const char *what, int count,
		      char **names);
void print_joined(const json_object *words, const char *separator);

bool catalogue_lists(const json_object *words, const char *word);
/* Whether the runner lists @provider for @op. */
bool catalogue_op_suits(const json_object *op, enum provider_id provider);

#endif
