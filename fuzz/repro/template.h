/*
 * Templates: an op's `source`.
 *
 * A line that starts with a tab continues the one before. One line is the call, an expression: the
 * only line, or the one that starts with '>'. Its value is the new object, if the op makes one and
 * the template has no $new; otherwise it is 0 for success. Lines after it run if it succeeded, or
 * always if they start with '+'. "!TEXT: CONDITION" shows a finding whose title holds TEXT.
 *
 *   $name           an argument: a variable, NULL or -1, or a number
 *   $name{PREFIX}   by its constants' names; {} gives them in lower case, and {=} as they are
 *   $=  $new        the variable that the call makes, and its declaration
 *   $other          the newest earlier variable of that kind
 *   $.word          a temporary of this call's own; $_ is a '_' that does not continue a name
 *   $@name          the object's address plus the call's offset
 *   $#name  $%name  the object's length, and the IOVA of its first byte; "=" may be the name
 *   $^name  $~name  the first argument of the call that made it, and its GPU's driver
 *   $[TEST yes$|no$]  TEST is "name" (it is given), "name:op" (that op made it) or "name=VALUE"
 *                   (it has that value, or the call that made it or its GPU has)
 */
#ifndef FUZZ_REPRO_TEMPLATE_H
#define FUZZ_REPRO_TEMPLATE_H

#include "fuzz/repro/repro.h"

/* For the call at @index. The caller frees the result. */
char *template_expand(const char *template, size_t index);
bool kind_is_descriptor(enum kind kind);

#endif
