/*
 * pyverbs, in an embedded Python. Only the `pyverbs` target and its runner have these functions; in
 * every other executable they are NULL.
 *
 * An op's source is a Python expression, which is what runs. An object of a program is one
 * reference, so nothing that the program does with it can break a contract: what is closed may be
 * used, and a parent may go before its children. An exception is a fair result of any call.
 */
#ifndef FUZZ_PYTHON_PYTHON_H
#define FUZZ_PYTHON_PYTHON_H

#include "fuzz/executor/step.h"

/* The memory whose address a call may pass. It is mapped for as long as the program runs. */
#define PYTHON_MEMORY_BYTES (64 << 10)

/* What the ops' sources use, besides `device` and `address`. It also starts every script. */
#define PYTHON_PRELUDE                                                           \
	"import gc\n"                                                            \
	"from pyverbs.device import AllocDmAttr, Context, DM, get_device_list\n" \
	"from pyverbs.dmabuf import DmaBuf\n"                                    \
	"from pyverbs.mr import *\n"                                             \
	"from pyverbs.pd import PD, ParentDomain, ParentDomainInitAttr\n"        \
	"\n\n"                                                                   \
	"def cycle(thing):\n"                                                    \
	"    ring = [thing]\n"                                                   \
	"    ring.append(ring)\n"                                                \
	"\n\n"                                                                   \
	"gc.disable()\n"

/* Returns the new object, if the op makes one and the call succeeds. */
__attribute__((weak)) struct object *python_call(struct step *step);

#endif
