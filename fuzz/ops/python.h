/* How an op of pyverbs is described. Its `source` is a Python expression, which is also what runs.
 */
#ifndef FUZZ_OPS_PYTHON_H
#define FUZZ_OPS_PYTHON_H

#include "fuzz/ops/memory.h"

#define PYTHON_OP(identifier, text, op_number, ...)                                  \
	NAMED_OP(py_##identifier, text, .number = (op_number), .areas = AREA_PYTHON, \
		 .convention = RETURNS_FROM_KERNEL, __VA_ARGS__)

#define USES(text, what) OBJECT(text, PY_##what, 0)
#define MAY_USE(text, what) OBJECT(text, PY_##what, USE_OPTIONAL)
#define SIZE(text) NUMBER(text, 64, PAGE_BYTES)
#define PY_ACCESS ACCESS(IBV_ACCESS_LOCAL_WRITE)
#define USER_ADDRESS NUMBER("user_address", 1, 0)
#define ADDRESS_IN_PYTHON "address if $user_address else None"

void python_call_plainly(struct step *step);
void python_make_plain(struct step *step);
void python_make_imported(struct step *step);

/* What can be done with any object. @properties is what "use" evaluates. */
#define LIFE_OF(class, what, variable, first, properties)                                         \
	KIND(PY_##what, .noun = "pyverbs " #class, .prefix = variable);                           \
	PYTHON_OP(class##_use, #class ".use", first, .summary = "read its properties",            \
		  .arguments = { USES(variable, what) }, .source = properties,                    \
		  .run = python_call_plainly);                                                    \
	PYTHON_OP(class##_close, #class ".close", first + 1,                                      \
		  .summary = "close it, and its children", .arguments = { USES(variable, what) }, \
		  .source = "$" variable ".close()", .run = python_call_plainly);                 \
	PYTHON_OP(class##_del, #class ".del", first + 2,                                          \
		  .summary = "drop the program's reference",                                      \
		  .arguments = { OBJECT(variable, PY_##what, USE_ENDS) }, .source = "",           \
		  .run = python_call_plainly);                                                    \
	PYTHON_OP(class##_cycle, #class ".cycle", first + 3,                                      \
		  .summary = "leave it in a cycle, for gc.collect",                               \
		  .arguments = { OBJECT(variable, PY_##what, USE_ENDS) },                         \
		  .source = "cycle($" variable ")", .run = python_call_plainly)

#endif
