/* To the seam in the server, a stack is the one site that the client has sent. */
#include "exec/server/server.h"

void stack_capture(struct stack *stack)
{
	*stack = (struct stack){ 1, { serving.call.site } };
}

/* The command names functions, since it can read debugging information. */
const char *stack_culprit(const struct stack *stack)
{
	(void)stack;
	return NULL;
}
