/* The text parser. Whatever parses must also print as text that parses to the same bytes. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/program/program.h"
#include "fuzz/targets/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static uint8_t first[MAX_BINARY_BYTES], second[MAX_BINARY_BYTES];
	static struct program program;
	struct parse_error error;
	size_t first_size, length;
	FILE *stream;
	char *text;

	if (!program_parse(&program, (const char *)data, size, &error)) {
		assert(error.message[0] && (size > MAX_TEXT_BYTES || (error.line && error.column)));
		return 0;
	}
	settings_set(&program.settings, SETTING_PROVIDER,
		     settings_get(&program.settings, SETTING_PROVIDER));
	first_size = program_encode(&program, first, sizeof(first));
	stream = open_memstream(&text, &length);
	program_print(stream, &program);
	fclose(stream);
	if (!program_parse(&program, text, length, &error)) {
		fprintf(stderr, "%s%u:%u: %s\n", text, error.line, error.column, error.message);
		abort();
	}
	assert(program_encode(&program, second, sizeof(second)) == first_size &&
	       !memcmp(first, second, first_size));
	free(text);
	return 0;
}
