/* Which programs LD_PRELOAD can reach, and the environment that one gets. */
#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli/builds.h"
#include "cli/exec/exec.h"
#include "cli/files.h"

#define MAX_INTERPRETERS 4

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
	char *link = text_of("%s/%s", scratch_folder(), name);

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

void environment_prepare(const char *program, bool instrumented, bool has_faults)
{
	char *path = find_on_path(program), *library;
	bool has_asan;

	if (!path)
		die(EXIT_USAGE, "%s: there is no such program, or it may not be run", program);
	has_asan = examine(path, 0);
	free(path);

	environment = json_object_new_object();
	library = link_to(built_path(NULL, "libexec/libverbsfuzz-preload.so", NULL),
			  "libverbsfuzz-preload.so");
	prepend("LD_PRELOAD", library);
	free(library);
	append("ASAN_OPTIONS", has_faults ? "verify_asan_link_order=0:abort_on_error=1" :
					    "verify_asan_link_order=0");
	if (instrumented)
		use_instrumented(program, has_asan);
}

void environment_apply(const char *folder)
{
	json_object_object_foreach(environment, name, value)
		setenv(name, json_object_get_string(value), true);
	setenv(EXEC_FOLDER, folder, true);
}
