/*
 * Writes what goes beside a target: its dictionary, and its seeds in the binary form.
 * Usage: pack TARGET DICTIONARY FOLDER SEED...
 */
#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/program/generate.h"

static FILE *dictionary;
static unsigned int areas;

static unsigned int areas_of(const char *target)
{
	/* In the order of enum area. */
	static const char *const names[] = { "mr",     "mw",  "buffer", "import",  "umem",
					     "dmabuf", "drm", "queue",	"pyverbs", "cm" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(names[i], target))
			return BIT(i);
	return strcmp(target, "threads") ? AREA_ALL : AREA_ALL | AREA_CM | AREA_THREADS;
}

static void add_word(const uint8_t *bytes, size_t size)
{
	fputc('"', dictionary);
	while (size--)
		fprintf(dictionary, "\\x%02x", *bytes++);
	fputs("\"\n", dictionary);
}

static void write_seed(const struct program *program, const char *stem, const char *ending)
{
	static uint8_t bytes[MAX_BINARY_BYTES];
	size_t size = program_encode(program, bytes, sizeof(bytes));
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), "%s%s%s", stem, *ending ? "-" : "", ending);
	file = fopen(path, "we");
	if (!file || fwrite(bytes, 1, size, file) != size || fclose(file))
		err(3, "%s", path);
}

static void write_mirrors(const struct program *program, const char *stem)
{
	static const char *const endings[MIRROR_COUNT] = { "contexts", "all-but-qps", "all" };
	static struct program mirrored;

	for (enum mirror mirror = 0; mirror < MIRROR_COUNT; mirror++) {
		program_copy(&mirrored, program);
		program_mirror(&mirrored, mirror);
		write_seed(&mirrored, stem, endings[mirror]);
	}
}

/* One with threads is given for every provider, since each has locks of its own. */
static void add_seed(const char *path, const char *folder, int number)
{
	static char text[MAX_TEXT_BYTES + 1];
	static struct program program;
	FILE *file = fopen(path, "re");
	struct parse_error error;
	char stem[PATH_MAX];
	size_t size;

	if (!file)
		err(2, "%s", path);
	size = fread(text, 1, sizeof(text), file);
	fclose(file);
	if (!program_parse(&program, text, size, &error))
		errx(2, "%s:%u:%u: %s", path, error.line, error.column, error.message);

	snprintf(text, sizeof(text), "%s/%03d-%.*s", folder, number,
		 (int)strcspn(basename(path), "."), basename(path));
	if (!program_has_threads(&program))
		write_seed(&program, text, "");
	if (!program_has_threads(&program) && areas & AREA_THREADS)
		write_mirrors(&program, text);
	for (enum provider_id id = 0; program_has_threads(&program) && id < PROVIDER_COUNT; id++) {
		settings_set(&program.settings, SETTING_PROVIDER, id);
		snprintf(stem, sizeof(stem), "%.4000s-%s", text, providers[id]->name);
		write_seed(&program, stem, "");
		write_mirrors(&program, stem);
	}
}

int main(int count, char **arguments)
{
	if (count < 4)
		errx(2, "usage: pack TARGET DICTIONARY FOLDER SEED...");
	dictionary = fopen(arguments[2], "we");
	if (!dictionary)
		err(3, "%s", arguments[2]);
	areas = areas_of(arguments[1]);
	dictionary_list(areas, add_word);
	if (fclose(dictionary))
		err(3, "%s", arguments[2]);

	for (int i = 4; i < count; i++)
		add_seed(arguments[i], arguments[3], i - 3);
	return 0;
}
