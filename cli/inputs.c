#include "cli/inputs.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#include "fuzz/program/program.h"

/* One byte more than a program may have, so that the parser sees that it is too long. */
#include "cli/runner.h"

#define READ_LIMIT (MAX_TEXT_BYTES + 1)

struct walk {
	input_visitor *visit;
	unsigned int visited, failed;
};

static bool has_suffix(const char *path, const char *suffix)
{
	return strlen(path) >= strlen(suffix) &&
	       !strcasecmp(path + strlen(path) - strlen(suffix), suffix);
}

static void complain(struct walk *walk, const char *path, const char *cause)
{
	say("%s: %s", path, cause);
	walk->failed++;
}

static bool looks_like_text(const unsigned char *data, size_t size)
{
	size_t printable = 0;

	for (size_t i = 0; i < size; i++)
		printable += isprint(data[i]) || isspace(data[i]);
	return size >= 8 && printable >= size - size / 16;
}

static void offer(struct walk *walk, const char *path, const void *data, size_t size)
{
	struct input input = { path, has_suffix(path, ".vf"), data, size };

	if (!input.is_text && looks_like_text(data, size))
		say("warning: %s looks like text, but is run as binary: text programs end in .vf",
		    path);
	if (!input.is_text && size > MAX_BINARY_BYTES)
		say("warning: only the first 1 MiB of %s is read", path);
	walk->visited++;
	walk->visit(&input);
}

void *read_program_file(const char *path, size_t *size)
{
	FILE *file = fopen(path, "re");
	void *data = file ? malloc(READ_LIMIT) : NULL;
	int error = errno;

	if (data) {
		*size = fread(data, 1, READ_LIMIT, file);
		error = errno;
		if (ferror(file)) {
			free(data);
			data = NULL;
		}
	}
	if (file)
		fclose(file);
	errno = error;
	return data;
}

static void visit_member(struct walk *walk, const char *path, zip_t *archive, zip_int64_t index)
{
	const char *member = zip_get_name(archive, index, 0) ?: "?";
	static char data[READ_LIMIT];
	zip_int64_t size, more = 0;
	zip_file_t *file;
	char *name;

	if (has_suffix(member, "/") || basename(member)[0] == '.')
		return;
	name = text_of("%s:%s", path, member);
	file = zip_fopen_index(archive, index, 0);
	/* The read that meets the end is the one that checks the CRC. */
	for (size = 0; file && size < READ_LIMIT &&
		       (more = zip_fread(file, data + size, READ_LIMIT - size)) > 0;)
		size += more;
	if (!file || more < 0)
		complain(walk, name, file ? zip_file_strerror(file) : zip_strerror(archive));
	else
		offer(walk, name, data, size);
	if (file)
		zip_fclose(file);
	free(name);
}

static void visit_archive(struct walk *walk, const char *path)
{
	zip_error_t error;
	int code;
	zip_t *archive = zip_open(path, ZIP_RDONLY, &code);

	if (!archive) {
		zip_error_init_with_code(&error, code);
		complain(walk, path, zip_error_strerror(&error));
		zip_error_fini(&error);
		return;
	}
	for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); index++)
		visit_member(walk, path, archive, index);
	zip_discard(archive);
}

static void visit_file(struct walk *walk, const char *path)
{
	size_t size;
	void *data;

	if (has_suffix(path, ".zip")) {
		visit_archive(walk, path);
		return;
	}
	data = read_program_file(path, &size);
	if (data)
		offer(walk, path, data, size);
	else
		complain(walk, path, strerror(errno));
	free(data);
}

/* Both forms of a description have the field on a line of its own. */
static bool needs_msan(const char *path)
{
	FILE *file = fopen(path, "re");
	bool found = false;
	char line[100];

	while (file && !found && fgets(line, sizeof(line), file))
		found = !fnmatch("*( |\t|\")sanitizer*( |\t|\"|:)memory*", line,
				 FNM_EXTMATCH | FNM_CASEFOLD);
	if (file)
		fclose(file);
	return found;
}

/* A finding's folder stands for its program; the other files in it describe that. */
static bool visit_finding(struct walk *walk, const char *folder)
{
	static const char *const marks[] = { "finding.txt", "finding.json" };
	const char *slash = has_suffix(folder, "/") ? "" : "/";
	const char *variant = runner_variant;
	bool is_finding = false;
	char *path;

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		path = text_of("%s/%s", folder, marks[i]);
		is_finding |= !access(path, F_OK);
		if (!variant && needs_msan(path))
			runner_variant = "memory";
		free(path);
	}
	if (!is_finding)
		return false;
	path = text_of("%s%sprogram.vf", folder, slash);
	/* A kernel's finding keeps its input in the form that it came in. */
	if (access(path, F_OK)) {
		free(path);
		path = text_of("%s%sinput.bin", folder, slash);
	}
	visit_file(walk, path);
	runner_variant = variant;
	free(path);
	return true;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void visit_tree(struct walk *walk, char *path)
{
	FTS *tree = fts_open((char *[]){ path, NULL }, FTS_LOGICAL | FTS_NOCHDIR, by_name);
	FTSENT *entry;

	if (!tree) {
		complain(walk, path, strerror(errno));
		return;
	}
	while ((entry = fts_read(tree))) {
		/* AFL++ puts a README.txt among its crashes. */
		bool hidden = entry->fts_level &&
			      (entry->fts_name[0] == '.' || !strcmp(entry->fts_name, "README.txt"));

		if (hidden || (entry->fts_info == FTS_D && visit_finding(walk, entry->fts_path)))
			fts_set(tree, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE ||
			 (entry->fts_info == FTS_DEFAULT && !entry->fts_level))
			visit_file(walk, entry->fts_path);
		else if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR ||
			 entry->fts_info == FTS_ERR)
			complain(walk, entry->fts_path, strerror(entry->fts_errno));
	}
	fts_close(tree);
}

unsigned int inputs_visit(int count, char **paths, input_visitor *visit)
{
	struct walk walk = { .visit = visit };

	if (!count)
		die(EXIT_USAGE, "name a program, a folder of programs or a zip archive");
	for (int i = 0; i < count; i++)
		visit_tree(&walk, paths[i]);
	if (!walk.visited && !walk.failed)
		complain(&walk, paths[0], "it holds no program");
	return walk.failed;
}

json_object *request_for(const char *request, const struct input *input)
{
	json_object *message = request_named(request);

	json_put_flag(message, "text", input->is_text);
	json_put(message, "data", json_from_bytes(input->data, input->size));
	return message;
}

bool report_bad_text(const struct input *input, const json_object *reply)
{
	const json_object *error = json_get(reply, "error");
	int column = (int)json_number(error, "column");

	if (!error)
		return false;
	fflush(stdout);
	print_plain(stderr, input->path);
	if (column)
		fprintf(stderr, ":%lld:%d", json_number(error, "line"), column);
	fprintf(stderr, ": error: %s\n", json_text(error, "message"));
	if (column && column <= (int)strlen(json_text(error, "source")) + 1)
		fprintf(stderr, "    %s\n    %*s\n", json_text(error, "source"), column, "^");
	return true;
}
