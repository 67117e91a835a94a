#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli/builds.h"
#include "cli/campaign/folder.h"
#include "cli/children.h"
#include "cli/exec/exec.h"

#define MAX_INTERPRETERS 4

static char *folder;
static volatile pid_t running;
static json_object *environment; /* what the program gets, beyond our own */

static bool has_loader(const char *image, size_t size)
{
	const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;

	if (!range_fits(header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr), size))
		return false;
	for (unsigned int i = 0; i < header->e_phnum; i++)
		if (((const Elf64_Phdr *)(image + header->e_phoff))[i].p_type == PT_INTERP)
			return true;
	return false;
}

static bool examine(const char *path, unsigned int depth);

static bool examine_image(const char *path, const char *image, size_t size, unsigned int depth)
{
	char line[256], interpreter[256];

	snprintf(line, sizeof(line), "%.*s", (int)MIN(size, sizeof(line) - 1), image);
	if (depth < MAX_INTERPRETERS && sscanf(line, "#!%255s", interpreter) == 1)
		return examine(interpreter, depth + 1);
	/* execvp() gives any other text to the shell. */
	if (size < sizeof(Elf64_Ehdr) || memcmp(image, ELFMAG, SELFMAG) != 0)
		return false;
	if (image[EI_CLASS] != ELFCLASS64 || ((const Elf64_Ehdr *)image)->e_machine != EM_X86_64)
		die(EXIT_USAGE, "%s is not an x86-64 program", path);
	if (!has_loader(image, size))
		die(EXIT_USAGE,
		    "%s is statically linked, so LD_PRELOAD cannot reach it; link it dynamically",
		    path);
	return memmem(image, size, "__asan_init", sizeof("__asan_init"));
}

/* Returns whether it has ASan. */
static bool examine(const char *path, unsigned int depth)
{
	struct stat status;
	const char *image;
	bool has_asan;
	int fd;

	if (stat(path, &status))
		die(EXIT_USAGE, "%s: %m", path);
	if (status.st_mode & (S_ISUID | S_ISGID) ||
	    getxattr(path, "security.capability", NULL, 0) > 0)
		die(EXIT_USAGE,
		    "%s is setuid or setgid, or has file capabilities, so the loader ignores LD_PRELOAD; run a plain copy",
		    path);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		die(EXIT_USAGE, "%s: %m", path);
	image = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (image == MAP_FAILED)
		return false;
	has_asan = examine_image(path, image, status.st_size, depth);
	munmap((void *)image, status.st_size);
	return has_asan;
}

/* Puts @value first in a list that the user may have started. */
static void prepend(const char *name, const char *value)
{
	const char *old = json_text(environment, name) ?: getenv(name);
	char *whole = text_of("%s%s%s", value, old && *old ? ":" : "", old ?: "");

	json_put_text(environment, name, whole);
	free(whole);
}

/* For an option on which a verdict depends: the last in the list wins. */
static void append(const char *name, const char *value)
{
	char *whole = text_of("%s:%s", json_text(environment, name) ?: getenv(name) ?: "", value);

	json_put_text(environment, name, whole + (*whole == ':'));
	free(whole);
}

/* The loader splits its lists at blanks and colons, which our own folder's name may have. */
static char *link_to(char *path, const char *name)
{
	char *link = text_of("%s/%s", folder, name);

	if (symlink(path, link))
		die(EXIT_UNAVAILABLE, "cannot make %s: %m", link);
	free(path);
	return link;
}

static void use_instrumented(const char *program, bool has_asan)
{
	char *libraries = link_to(built_path(NULL, "shared/lib", "shared"), "lib");
	char *runtime = text_of("%s/libclang_rt.asan-x86_64.so", libraries);

	prepend("LD_LIBRARY_PATH", libraries);
	if (!strncmp(basename(program), "python", strlen("python"))) {
		char *package =
			link_to(built_path(NULL, "shared/python", "pyverbs-package"), "python");

		prepend("PYTHONPATH", package);
		free(package);
	}
	if (!has_asan) {
		prepend("LD_PRELOAD", runtime);
		prepend("ASAN_OPTIONS", "detect_leaks=0");
	}
	free(runtime);
	free(libraries);
}

static void pass_on(int number)
{
	if (running)
		kill(running, number);
	else
		exit(128 + number); // NOLINT(bugprone-signal-handler)
}

void launch_prepare(char *const *command, bool instrumented, bool catches_crashes)
{

	char *path = find_on_path(command[0]), *library;
	bool has_asan;

	if (!path)
		die(EXIT_USAGE, "%s: there is no such program, or it may not be run", command[0]);
	has_asan = examine(path, 0);
	free(path);

	folder = scratch_folder();
	signal(SIGINT, pass_on);
	signal(SIGTERM, pass_on);

	environment = json_object_new_object();
	library = link_to(built_path(NULL, "libexec/libverbsfuzz-preload.so", NULL),
			  "libverbsfuzz-preload.so");
	prepend("LD_PRELOAD", library);
	free(library);
	append("ASAN_OPTIONS", catches_crashes ? "verify_asan_link_order=0:abort_on_error=1" :
						 "verify_asan_link_order=0");
	if (instrumented)
		use_instrumented(command[0], has_asan);
	json_put_text(environment, EXEC_FOLDER, folder);
}

static _Noreturn void become(char *const *command, bool quiet)
{
	json_object_object_foreach(environment, name, value)
		setenv(name, json_object_get_string(value), true);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGXFSZ, SIG_DFL);
	if (quiet)
		setpgid(0, 0);
	for (int fd = 0; fd < 3 && quiet; fd++)
		dup2(open("/dev/null", O_RDWR | O_CLOEXEC), fd);
	if (json_wanted)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	execvp(command[0], command);
	say("cannot run %s: %m", command[0]);
	_exit(127);
}

static void read_board(struct exec_board *board)
{
	char *path = text_of("%s/board", folder);
	FILE *file = fopen(path, "re");

	if (!file || fread(board, sizeof(*board), 1, file) != 1)
		die(EXIT_UNAVAILABLE, "%s is gone, and what the program did is lost with it", path);
	fclose(file);
	free(path);
}

void launch(char *const *command, const struct exec_board *board, double seconds,
	    struct outcome *outcome)
{
	char *records = text_of("%s/records", folder);
	double start = seconds_now();
	pid_t child;

	*outcome = (struct outcome){};
	write_durably(folder, "board", board, sizeof(*board));
	write_file(records, "", 0);
	fflush(NULL);
	child = fork();
	if (child < 0)
		die(EXIT_UNAVAILABLE, "cannot start %s: %m", command[0]);
	if (!child)
		become(command, seconds);
	/* A sweep is stopped as a whole, but a lone program decides for itself what a signal means.
	 */
	running = seconds ? 0 : child;
	while (waitpid(child, &outcome->status, seconds ? WNOHANG : 0) != child) {
		outcome->timed_out |= seconds && seconds_now() - start > seconds;
		if (outcome->timed_out || interrupted)
			kill(-child, SIGKILL);
		usleep(1000);
	}
	running = 0;
	if (seconds) {
		kill(-child, SIGKILL);
		kill_children();
	}
	outcome->seconds = seconds_now() - start;
	outcome->records = read_json_lines(records);
	read_board(&outcome->board);
	free(records);
}
