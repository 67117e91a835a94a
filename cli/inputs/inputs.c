/* The programs in files and folders. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/inputs/walk.h"
#include "cli/replay/runner.h"
#include "fuzz/program/scanner.h"

static const char *const descriptions[] = { "finding.txt", "finding.json" };

void walk_complain(struct walk *walk, const char *path, const char *cause)
{
	say("%s: %s", path, cause);
	walk->failed++;
}

/* AFL++ puts a README.txt among its crashes. The rest are of our own output folders. */
bool is_passed_over(const char *name)
{
	return !fnmatch(
		"@(.*|README.txt|report.@(html|txt|sarif)|junit.xml|@(progress|journal*).jsonl)",
		name, FNM_EXTMATCH);
}

bool describes_finding(const char *name)
{
	return !strcmp(name, descriptions[0]) || !strcmp(name, descriptions[1]);
}

/* Both forms of a description have the field on a line of its own. */
const char *description_sanitizer(const char *text, size_t size)
{
	char *lines = text_of("%.*s", (int)size, text), *rest = lines, *line;
	const char *found = NULL;

	while (!found && (line = strsep(&rest, "\n")))
		if (!fnmatch("*( |\t|\")sanitizer*( |\t|\"|:)@(memory|thread)*", line,
			     FNM_EXTMATCH | FNM_CASEFOLD))
			found = strcasestr(line, "thread") ? "thread" : "memory";
	free(lines);
	return found;
}

static bool is_mostly_printable(const unsigned char *data, size_t size)
{
	size_t printable = 0;

	for (size_t i = 0; i < size; i++)
		printable += isprint(data[i]) || isspace(data[i]);
	return size >= 8 && printable >= size - size / 16;
}

static void offer(struct walk *walk, const char *path, const void *data, size_t size)
{
	struct input input = { path, has_suffix(path, ".vf") || is_program_text(data, size), data,
			       size, walk->in_finding };
	const char *variant = runner_variant;

	if (!input.is_text && is_mostly_printable(data, size))
		say("warning: %s looks like text, but has no call, and so is run as binary", path);
	if (!input.is_text && size > MAX_BINARY_BYTES)
		say("warning: only the first 1 MiB of %s is read", path);
	if (walk->sanitizer && !variant) {
		char *runner = text_of("%s/libexec/runner", walk->sanitizer);

		input.lacks_sanitizer = !can_have(runner);
		runner_variant = input.lacks_sanitizer ? NULL : walk->sanitizer;
		free(runner);
	}
	walk->visited++;
	walk->visit(&input);
	runner_variant = variant;
}

void walk_bytes(struct walk *walk, const char *path, const void *data, size_t size)
{
	if (!walk_archive(walk, path, data, size))
		offer(walk, path, data, MIN(size, READ_LIMIT));
}

/* The caller frees the result; NULL sets errno. */
static void *read_up_to(FILE *file, size_t limit, size_t *size)
{
	void *data = malloc(limit);

	*size = data ? fread(data, 1, limit, file) : 0;
	if (!ferror(file))
		return data;
	free(data);
	return NULL;
}

void *read_program_file(const char *path, size_t *size)
{
	FILE *file = fopen(path, "re");
	void *data = file ? read_up_to(file, READ_LIMIT, size) : NULL;
	int error = errno;

	if (file)
		fclose(file);
	errno = error;
	return data;
}

static void visit_stream(struct walk *walk, const char *path, FILE *file)
{
	size_t size;
	void *data = read_up_to(file, MAX_HELD_BYTES + 1, &size);

	if (!data || size > MAX_HELD_BYTES)
		walk_complain(walk, path, data ? TOO_LARGE_TO_HOLD : strerror(errno));
	else
		walk_bytes(walk, path, data, size);
	free(data);
}

static void visit_file(struct walk *walk, const char *path)
{
	FILE *file = fopen(path, "re");
	void *data = MAP_FAILED;
	struct stat status;

	if (!file) {
		walk_complain(walk, path, strerror(errno));
		return;
	}
	if (!fstat(fileno(file), &status))
		data = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fileno(file), 0);
	if (data == MAP_FAILED) {
		visit_stream(walk, path, file);
	} else {
		walk_bytes(walk, path, data, status.st_size);
		munmap(data, status.st_size);
	}
	fclose(file);
}

/* False if @folder is not a finding's. */
static bool visit_finding(struct walk *walk, const char *folder)
{
	const char *slash = has_suffix(folder, "/") ? "" : "/";
	char *path, *text;
	size_t size;

	for (size_t i = 0; i < ARRAY_SIZE(descriptions); i++) {
		path = text_of("%s/%s", folder, descriptions[i]);
		text = read_program_file(path, &size);
		walk->in_finding |= !access(path, F_OK);
		walk->sanitizer = walk->sanitizer ?:
					  text	  ? description_sanitizer(text, size) :
						    NULL;
		free(text);
		free(path);
	}
	if (!walk->in_finding)
		return false;
	path = text_of("%s%sprogram.vf", folder, slash);
	/* A kernel's finding keeps its input in the form that it came in. */
	if (access(path, F_OK)) {
		free(path);
		path = text_of("%s%sinput.bin", folder, slash);
	}
	visit_file(walk, path);
	walk->in_finding = false;
	walk->sanitizer = NULL;
	free(path);
	return true;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A folder whose file .on-request gives a reason is read only when it is named itself. */
static bool is_on_request(const char *folder)
{
	char *path = text_of("%s/.on-request", folder), reason[200] = "";
	FILE *file = fopen(path, "re");

	free(path);
	if (!file)
		return false;
	if (fgets(reason, sizeof(reason), file))
		reason[strcspn(reason, "\r\n")] = '\0';
	fclose(file);
	say("%s is left out unless it is named: %s", folder, reason);
	return true;
}

static void visit_tree(struct walk *walk, char *path)
{
	FTS *tree = fts_open((char *[]){ path, NULL }, FTS_LOGICAL | FTS_NOCHDIR, by_name);
	FTSENT *entry;

	if (!tree) {
		walk_complain(walk, path, strerror(errno));
		return;
	}
	while ((entry = fts_read(tree))) {
		bool hidden = entry->fts_level &&
			      (is_passed_over(entry->fts_name) ||
			       (entry->fts_info == FTS_D && is_on_request(entry->fts_path)));

		if (hidden || (entry->fts_info == FTS_D && visit_finding(walk, entry->fts_path)))
			fts_set(tree, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE ||
			 (entry->fts_info == FTS_DEFAULT && !entry->fts_level))
			visit_file(walk, entry->fts_path);
		else if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR ||
			 entry->fts_info == FTS_ERR)
			walk_complain(walk, entry->fts_path, strerror(entry->fts_errno));
	}
	fts_close(tree);
}

unsigned int inputs_visit(int count, char **paths, input_visitor *visit)
{
	struct walk walk = { .visit = visit };

	if (!count)
		die(EXIT_USAGE,
		    "name a program, a folder or an archive of programs, or - for standard input");
	for (int i = 0; i < count; i++) {
		if (strcmp(paths[i], "-") != 0)
			visit_tree(&walk, paths[i]);
		else
			visit_stream(&walk, "standard input", stdin);
	}
	if (!walk.visited && !walk.failed)
		walk_complain(&walk, paths[0], "it holds no program");
	return walk.failed;
}
