#include "cli/campaign/folder.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>

#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include <unistd.h>

#include "cli/replay/search.h"

#define FORMAT 1

static char *root;

char *folder_path(const char *relative)
{
	return text_of("%s/%s", root, relative);
}

char *folder_make(const char *relative, bool fresh)
{
	char *path = folder_path(relative);

	if (fresh)
		remove_tree(path);
	make_parents_and(path);
	return path;
}

void folder_look(const char *path)
{
	root = text_of("%s", path);
	for (size_t end = strlen(root); end > 1 && root[end - 1] == '/'; end--)
		root[end - 1] = '\0';
}

void folder_open(const char *path)
{
	char *work;
	int lock;

	if (!*path)
		die(EXIT_USAGE, "--out needs a folder's name");
	folder_look(path);
	work = folder_make(".work", false);
	lock = open(work, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (lock < 0 || access(work, W_OK))
		die(EXIT_USAGE, "cannot use %s: %m", work);
	if (flock(lock, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		die(EXIT_USAGE, "another run is using %s; stop it, or choose another --out", root);
	free(work);
	free(folder_make("findings", false));
}

void folder_add_input(const char *folder, const void *data, size_t size)
{
	char *draft = folder_path(".work/input"),
	     *path = text_of("%s/%016llx", folder, (unsigned long long)hash_bytes(data, size));

	write_file(draft, data, size);
	if (rename(draft, path))
		die(EXIT_UNAVAILABLE, "cannot make %s: %m", path);
	free(path);
	free(draft);
}

static void write_text(const char *folder, const char *name, const char *text)
{
	write_durably(folder, name, text, strlen(text));
}

/* "heap: leak in f" lives in findings/heap-leak-in-f. */
static char *place_of(const char *title)
{
	char *name = text_of("findings/%s", title), *to = strchr(name, '/') + 1, *path;

	for (const char *at = title; *at; at++) {
		if (isalnum((unsigned char)*at) || *at == '_')
			*to++ = *at;
		else if (to[-1] != '-')
			*to++ = '-';
	}
	*to = '\0';
	path = folder_path(name);
	free(name);
	return path;
}

/* Two causes may share a title. The later one's folder is named after its known finding too. */
static char *place_for(const json_object *finding)
{
	const char *known = json_text(finding, "known") ?: "new";
	char *place = place_of(json_text(finding, "title")),
	     *path = text_of("%s/finding.json", place);
	json_object *first = json_object_from_file(path);
	bool same = !first || !strcmp(json_text(first, "known") ?: "new", known);

	json_object_put(first);
	free(path);
	if (same)
		return place;
	path = text_of("%s.%s", place, known);
	free(place);
	return path;
}

/* The finding as @program gives it, so that the report matches the file. */
static json_object *replay(const json_object *finding, const char *program)
{
	json_object *reply = runner_ask(
		request_for("run", &(struct input){ "", true, program, strlen(program) }));
	json_object *entry, *same = NULL;

	for_each_element(entry, json_get(reply, "findings"))
		if (!same && !strcmp(json_text(entry, "title"), json_text(finding, "title")))
			same = json_object_get(entry);
	json_object_put(reply);
	return same;
}

static void store(const char *place, json_object *finding, const struct input *input, bool steer)
{
	json_object *small = shrink(finding, input, steer), *record;
	char *program =
		text_of("# %s\n%s", json_text(finding, "title"), json_text(small, "program"));
	char *draft = folder_make(".work/draft", true);
	size_t size;
	void *binary = json_to_bytes(json_get(small, "binary"), &size);

	record = replay(finding, program) ?: json_object_get(finding);
	rate_finding(record, &(struct input){ "", true, program, strlen(program) }, steer);
	json_put_number(record, "format", FORMAT);
	json_put_text(record, "backend", "mock");
	write_text(draft, "program.vf", program);
	write_durably(draft, "input.bin", binary, size);
	write_text(draft, "report.txt", json_text(record, "report"));
	write_text(draft, "finding.json",
		   json_object_to_json_string_ext(record, JSON_FLAGS | JSON_C_TO_STRING_PRETTY));
	if (rename(draft, place))
		die(EXIT_UNAVAILABLE, "cannot make %s: %m", place);
	json_object_put(record);
	json_object_put(small);
	free(binary);
	free(draft);
	free(program);
}

bool folder_save(json_object *finding, const struct input *input, bool steer)
{
	char *place = place_for(finding);
	bool is_new = access(place, F_OK) != 0;

	if (is_new)
		store(place, finding, input, steer);
	json_put(finding, "folder", json_from_path(place));
	free(place);
	return is_new;
}

unsigned int unreadable_findings;

json_object *folder_findings(void)
{
	json_object *findings = json_object_new_array();
	char *path = folder_path("findings");
	struct dirent **entries = NULL;
	int count = scandir(path, &entries, NULL, alphasort);

	for (int i = 0; i < count; i++) {
		char *file = text_of("%s/%s/finding.json", path, entries[i]->d_name);
		json_object *finding =
			entries[i]->d_name[0] == '.' ? NULL : json_object_from_file(file);

		*strrchr(file, '/') = '\0';
		if (json_object_is_type(finding, json_type_object) && json_text(finding, "title") &&
		    json_text(finding, "severity")) {
			json_put(json_append(findings, finding), "folder", json_from_path(file));
			json_object_set_userdata(finding, text_of("%s", file),
						 json_object_free_userdata);
		} else if (entries[i]->d_name[0] != '.') {
			say("warning: %s has no readable finding.json, and is left as it is", file);
			unreadable_findings++;
		}
		free(file);
		free(entries[i]);
	}
	free(entries);
	free(path);
	return findings;
}

const char *finding_folder(json_object *finding)
{
	return json_object_get_userdata(finding);
}
