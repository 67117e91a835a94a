/* What the walk through folders (inputs.c) and that through archives (archive.c) share. */
#ifndef CLI_INPUTS_WALK_H
#define CLI_INPUTS_WALK_H

#include <string.h>

#include "cli/inputs/inputs.h"
#include "fuzz/program/program.h"

/* One byte more than a program may have, so that the parser sees that it is too long. */
#define READ_LIMIT (MAX_TEXT_BYTES + 1)
/* Of an archive that must be held in memory: one in a pipe, or inside another. */
#define MAX_HELD_BYTES (256 << 20)
#define TOO_LARGE_TO_HOLD "an archive in a pipe or in another archive may have at most 256 MiB"

struct walk {
	input_visitor *visit;
	unsigned int visited, failed;
	unsigned int depth; /* of archives, one inside another */
	/* Of the file at hand */
	bool in_finding;
	const char *sanitizer;
};

static inline bool has_suffix(const char *path, const char *suffix)
{
	return strlen(path) >= strlen(suffix) &&
	       !strcasecmp(path + strlen(path) - strlen(suffix), suffix);
}

/* inputs.c */
void walk_complain(struct walk *walk, const char *path, const char *cause);
/* A program, or an archive of them. */
void walk_bytes(struct walk *walk, const char *path, const void *data, size_t size);
/* Whether a file or folder of this name, inside a folder, is known to hold no program. */
bool is_passed_over(const char *name);
/* A finding's folder has a file of such a name. It stands for its program, and nothing else. */
bool describes_finding(const char *name);
/* "memory" or "thread", if the finding needs that build; or NULL. */
const char *description_sanitizer(const char *text, size_t size);

/* archive.c */
bool is_named_as_archive(const char *path);
/* False, with nothing said, if neither the bytes nor the name are an archive's. */
bool walk_archive(struct walk *walk, const char *path, const void *data, size_t size);

#endif
