/* Compiled apart from all.c, since the fault injector defines some of the same functions. */
#include "fuzz/helpers/standalone/threads.h"
