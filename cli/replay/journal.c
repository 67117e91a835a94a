#include "cli/replay/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "cli/files.h"
#include "cli/replay/backend.h"

#define FORMAT 1
#define DEFAULT_FOLDER "verbsfuzz-replay"

static char *root, *path;
static int root_fd;
static FILE *journal;
static bool keep;
static unsigned int kernel_findings;
static char boot[40], setup_name[80];
static json_object *earlier; /* the latest line for each key */

/* A file that has changed since is another program. */
static json_object *line_for(const struct input *input)
{
	json_object *line = json_object_new_object();
	char *key = text_of("%016" PRIx64 " %s %s", hash_bytes(input->data, input->size),
			    setup_name, input->path);

	json_put_number(line, "format", FORMAT);
	json_put(line, "key", json_from_path(key));
	json_put(line, "path", json_from_path(input->path));
	json_put_text(line, "boot", boot);
	free(key);
	return line;
}

static void append(json_object *line, bool durably)
{
	fprintf(journal, "%s\n", json_object_to_json_string_ext(line, JSON_FLAGS));
	if (fflush(journal) || (durably && fdatasync(fileno(journal))))
		die(EXIT_UNAVAILABLE, "cannot write %s: %m", path);
	json_object_put(line);
}

/* Returns the last line, if there is one. */
static json_object *read_earlier(void)
{
	json_object *lines = read_json_lines(path), *line, *last = NULL;

	earlier = json_object_new_object();
	for_each_element(line, lines)
		if (json_text(line, "key"))
			last = json_put(earlier, json_text(line, "key"), json_object_get(line));
	json_object_put(lines);
	return last;
}

static bool take_folder(void)
{
	make_parents_and(root);
	root_fd = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (root_fd < 0)
		die(EXIT_USAGE, "cannot use %s: %m", root);
	return !flock(root_fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK;
}

/* An earlier replay's journal is never written over. */
static void set_aside(void)
{
	char name[40];

	for (unsigned int n = 1;; n++) {
		snprintf(name, sizeof(name), "journal.%u.jsonl", n);
		if (faccessat(root_fd, name, F_OK, 0))
			break;
	}
	if (renameat(AT_FDCWD, path, root_fd, name))
		die(EXIT_UNAVAILABLE, "cannot rename %s: %m", path);
	say("the earlier journal is now %s/%s; --resume would have gone on from it", root, name);
	json_object_put(earlier);
	earlier = NULL;
}

void journal_open(const char *out, bool resume, const char *setup, bool on_host)
{
	FILE *file = on_host ? fopen("/proc/sys/kernel/random/boot_id", "re") : NULL;
	const json_object *last;

	if (!file || fscanf(file, "%39s", boot) != 1)
		boot[0] = '\0';
	if (file)
		fclose(file);
	if (out && !*out)
		die(EXIT_USAGE, "--out needs a folder's name");
	snprintf(setup_name, sizeof(setup_name), "%s", setup);
	keep = out;
	root = text_of("%s", out ?: DEFAULT_FOLDER);
	for (unsigned int n = 2; !take_folder(); n++) {
		if (out || resume)
			die(EXIT_USAGE, "another run is using %s; stop it, or choose another --out",
			    root);
		close(root_fd);
		free(root);
		root = text_of(DEFAULT_FOLDER "-%u", n);
	}
	path = text_of("%s/journal.jsonl", root);
	last = read_earlier();
	if (last && !json_get(last, "result"))
		say("the last replay ended while it ran %s", json_text(last, "path"));
	if (last && !resume)
		set_aside();
	journal = fopen(path, "ae");
	if (!journal || fsync(root_fd))
		die(EXIT_USAGE, "cannot write %s: %m; choose a folder with --out", path);
	if (last && resume)
		fputc('\n', journal);
}

json_object *journal_begin(const struct input *input)
{
	json_object *line = line_for(input), *old = json_get(earlier, json_text(line, "key"));
	json_object *reply = json_object_get(json_get(old, "result"));

	if (!reply && old && strcmp(json_text(old, "boot") ?: "", boot) != 0) {
		reply = json_object_new_object();
		json_add_finding(reply, FINDING_HOST_RESTART, NULL, "the host",
				 "the host went down while this ran, so it is not run again", "");
		journal_end(input, reply);
	}
	if (reply)
		json_object_put(line);
	else
		append(line, true);
	return reply;
}

static void store_finding(const struct input *input, json_object *finding)
{
	char *folder = text_of("%s/kernel/%016" PRIx64, root, hash_bytes(input->data, input->size));
	const char *text;

	make_parents_and(folder);
	json_put(finding, "folder", json_from_path(folder));
	json_put(finding, "path", json_from_path(input->path));
	write_durably(folder, input->is_text ? "program.vf" : "input.bin", input->data,
		      input->size);
	text = json_text(finding, "report");
	write_durably(folder, "report.txt", text, strlen(text));
	text = json_object_to_json_string_ext(finding, JSON_FLAGS | JSON_C_TO_STRING_PRETTY);
	write_durably(folder, "finding.json", text, strlen(text));
	free(folder);
	kernel_findings++;
	keep = true;
}

void journal_end(const struct input *input, json_object *reply)
{
	json_object *line = line_for(input), *finding;

	for_each_element(finding, json_get(reply, "findings"))
		if (kernel_may_be_to_blame(finding))
			store_finding(input, finding);
	json_put(line, "result", json_object_get(reply));
	/* The next program's name takes this to the disk with it. */
	append(line, false);
}

void journal_close(void)
{
	if (fclose(journal))
		die(EXIT_UNAVAILABLE, "cannot write %s: %m", path);
	if (kernel_findings)
		say("%u finding%s in %s/kernel may be a kernel's security bug. Do not publish: write to "
		    "security@kernel.org, as the kernel's Documentation/process/security-bugs.rst says.",
		    kernel_findings, plural(kernel_findings), root);
	if (!keep && !unlink(path))
		rmdir(root);
}
