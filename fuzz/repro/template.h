/*
 * Templates: an op's `source`, and what it says as it runs (fuzz/executor/transcript.h).
 *
 *   $name           an argument, or a text that the op has bound to that name
 *   $name{PREFIX}   an argument by the names of its constants
 *   ${object.name}  $name in the call that made that object
 *   $=  $new        the variable that the call makes, and its declaration
 *   $.word          a temporary of this call's own
 *
 * One line of a `source` is the call, an expression: the only line, or the one that starts with
 * '>'. Its value is the new object, if the op makes one and the text has no $new; otherwise it is 0
 * for success. Lines after it run if it succeeded. A line that starts with a tab continues another.
 */
#ifndef FUZZ_REPRO_TEMPLATE_H
#define FUZZ_REPRO_TEMPLATE_H

#include "fuzz/repro/repro.h"

/* For the call at @index. The caller frees the result. */
char *template_expand(const char *template, size_t index);
/* What the op at @index said its call was, or else its `source`. */
const char *template_of(size_t index);

/* Whether the variables of @kind are declared outside every function, so that $new is just $=. */
bool kind_is_global(enum kind kind);
extern bool template_has_threads;

bool kind_is_descriptor(enum kind kind);

#endif
