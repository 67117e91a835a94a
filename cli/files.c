#include "cli/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *scratch;

void make_parents_and(char *path)
{
	for (char *end = path + 1;; end++) {
		char kept = *end;

		if (kept && kept != '/')
			continue;
		*end = '\0';
		if (mkdir(path, 0777) && errno != EEXIST)
			die(errno == ENOSPC || errno == EDQUOT ? EXIT_UNAVAILABLE : EXIT_USAGE,
			    "cannot make the folder %s: %m", path);
		*end = kept;
		if (!kept)
			return;
	}
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	return remove(path);
}

void remove_tree(const char *path)
{
	nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void remove_scratch(void)
{
	remove_tree(scratch);
}

char *scratch_folder(void)
{
	const char *temporary = getenv("TMPDIR");

	if (scratch)
		return scratch;
	scratch = text_of(
		"%s/verbsfuzz-XXXXXX",
		temporary && *temporary == '/' && !strpbrk(temporary, " :;%") ? temporary : "/tmp");
	if (!mkdtemp(scratch))
		die(EXIT_UNAVAILABLE, "cannot make %s: %m", scratch);
	atexit(remove_scratch);
	return scratch;
}

void write_file(const char *path, const void *data, size_t size)
{
	FILE *file = fopen(path, "we");

	if (!file || fwrite(data, 1, size, file) != size || fclose(file))
		die(EXIT_UNAVAILABLE, "cannot write %s: %m", path);
}

void write_durably(const char *folder, const char *name, const void *data, size_t size)
{
	char *path = text_of("%s/%s", folder, name);
	int fd;

	write_file(path, data, size);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0 || fsync(fd))
		die(EXIT_UNAVAILABLE, "cannot write %s: %m", path);
	close(fd);
	free(path);
}

json_object *read_json_lines(const char *path)
{
	json_object *lines = json_object_new_array();
	FILE *file = fopen(path, "re");
	size_t capacity = 0;
	char *text = NULL;

	while (file && getline(&text, &capacity, file) > 0) {
		json_object *line = json_tokener_parse(text);

		if (json_object_is_type(line, json_type_object))
			json_append(lines, line);
		else
			json_object_put(line);
	}
	free(text);
	if (file)
		fclose(file);
	return lines;
}
