/* The runner of the fake kernel. */
#include "fuzz/runner/runner.h"

#include "mock/mock.h"

int main(void)
{
	execution.backend = &mock_backend;
	return runner_serve((const struct service[]){ {} });
}
