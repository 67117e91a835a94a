#include "cli/builds.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *const source_trees[] = { "source/rdma-core", "source/include", "source/libdrm", NULL };

char *own_path(const char *relative)
{
	char *home = realpath("/proc/self/exe", NULL), *path;

	if (!home)
		die(EXIT_UNAVAILABLE, "cannot find the command's own folder: %m");
	*strrchr(home, '/') = '\0';
	path = text_of("%.*s/%s", (int)(basename(home) - home - 1), home, relative);
	free(home);
	return path;
}

static bool is_checkout(void)
{
	char *path = own_path("scripts/build");
	bool found = !access(path, X_OK);

	free(path);
	return found;
}

bool can_have(const char *relative)
{
	char *path = own_path(relative);
	bool found = !access(path, F_OK);

	free(path);
	return found || is_checkout();
}

char *find_on_path(const char *program)
{
	const char *folders = strchr(program, '/') ? "" : getenv("PATH") ?: "/bin:/usr/bin";

	do {
		int length = (int)strcspn(folders, ":");
		char *path = text_of("%.*s%s%s", length, folders, length ? "/" : "", program);
		struct stat status;

		if (!stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK))
			return path;
		free(path);
		folders += length;
	} while (*folders++);
	return NULL;
}

FILE *run_tool(char *const *arguments)
{
	int output = memfd_create("tool", MFD_CLOEXEC), status = -1;
	char *path = find_on_path(arguments[0]);
	pid_t child;

	if (!path || output < 0)
		die(EXIT_UNAVAILABLE, "cannot run %s: it is not installed", arguments[0]);
	/* In our own process group, because sudo may need the terminal. */
	child = fork();
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		dup2(output, STDOUT_FILENO);
		execv(path, arguments);
		_exit(EXIT_UNAVAILABLE);
	}
	while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	if (status || lseek(output, 0, SEEK_SET))
		die(EXIT_UNAVAILABLE, "%s failed", path);
	free(path);
	return fdopen(output, "r");
}

/* Where the scripts may write. */
static char *work_folder(void)
{
	const char *cache = getenv("XDG_CACHE_HOME");

	if (is_checkout())
		return own_path("");
	return cache && *cache ? text_of("%s/verbsfuzz", cache) :
				 text_of("%s/.cache/verbsfuzz", getenv("HOME") ?: ".");
}

/* Also gives the script its environment. */
static char *script_path(const char *name)
{
	char *folder = work_folder(), *relative = text_of("scripts/%s", name);
	char *link = own_path(relative), *path = realpath(link, NULL);

	if (!path)
		die(EXIT_UNAVAILABLE,
		    "this needs a checkout of verbsfuzz; an installation has no %s", relative);
	setenv("VERBSFUZZ_BUILD", folder, true);
	/* What is built now must be of this build's trees, whatever these have come to name. */
	unsetenv("VERBSFUZZ_RDMA_CORE");
	unsetenv("VERBSFUZZ_LIBDRM");
	free(link);
	free(relative);
	free(folder);
	return path;
}

_Noreturn void become_script(const char *name, int count, char **arguments)
{
	char **command = calloc(count + 2, sizeof(*command));

	if (!command)
		abort();
	command[0] = script_path(name);
	memcpy(command + 1, arguments, count * sizeof(*command));
	setenv("VERBSFUZZ_HOME", own_path(""), true);
	execv(command[0], command);
	die(EXIT_UNAVAILABLE, "cannot run %s, which needs python3: %m", command[0]);
}

char *run_script(const char *const *arguments)
{
	char *command[8] = { script_path(arguments[0]) }, line[PATH_MAX];
	FILE *output;

	for (size_t i = 1; arguments[i]; i++)
		command[i] = (char *)arguments[i];
	output = run_tool(command);
	if (!fgets(line, sizeof(line), output))
		line[0] = '\0';
	fclose(output);
	free(command[0]);
	return text_of("%.*s", (int)strcspn(line, "\n"), line);
}

char *built_path(const char *variant, const char *relative, const char *target)
{
	char *inside = text_of("%s%s%s", variant ?: "", variant ? "/" : "", relative),
	     *path = own_path(inside);

	if (target && is_checkout())
		free(run_script(
			variant ? (const char *[]){ "build", "--variant", variant, target, NULL } :
				  (const char *[]){ "build", "--more", target, NULL }));
	if (access(path, F_OK))
		die(EXIT_UNAVAILABLE, "%s: %m; %s", path,
		    is_checkout() ? "run scripts/build" :
				    "it was not built before this was installed");
	free(inside);
	return path;
}
