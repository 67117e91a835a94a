/* The `all` target with no engine around it, to set beside straight.c. Usage: repeat INPUT -runs=N
 */
#include <stdio.h>

#include "fuzz/targets/target.h"

int main(int count, char **arguments)
{
	FILE *file = count == 3 ? fopen(arguments[1], "re") : NULL;
	static uint8_t input[1 << 16];
	size_t size;
	long runs;

	if (!file || sscanf(arguments[2], "-runs=%ld", &runs) != 1) {
		fputs("usage: repeat INPUT -runs=N\n", stderr);
		return 2;
	}
	size = fread(input, 1, sizeof(input), file);
	fclose(file);
	LLVMFuzzerInitialize(&count, &arguments);
	while (runs--)
		LLVMFuzzerTestOneInput(input, size);
	return 0;
}
