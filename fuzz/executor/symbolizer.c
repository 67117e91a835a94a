/*
 * Files and lines for TSan's build. The other sanitizers have their own symbolizer. TSan's would
 * name both stacks of every race, and start again in each child, so it is turned off.
 */
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "fuzz/executor/report.h"

static FILE *start_symbolizer(void)
{
	char *arguments[] = { "llvm-symbolizer", "--functions=none", "--no-inlines",
			      "--output-style=GNU", NULL };
	posix_spawn_file_actions_t actions;
	int ends[2], error;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return NULL;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	error = posix_spawnp(&(pid_t){ 0 }, arguments[0], &actions, NULL, arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	if (error)
		close(ends[0]);
	return error ? NULL : fdopen(ends[0], "r");
}

void symbolizer_place(uintptr_t pc, char *place, size_t size)
{
	static FILE *answers;
	static bool started;
	Dl_info object;

	if (!started)
		answers = start_symbolizer();
	started = true;
	if (!answers || !dladdr(to_pointer(pc), &object))
		return;
	if (((Elf64_Ehdr *)object.dli_fbase)->e_type == ET_DYN)
		pc -= (uintptr_t)object.dli_fbase;
	dprintf(fileno(answers), "/proc/%d/exe %#zx\n", getpid(), pc);
	if (fgets(place, (int)size, answers))
		place[strcspn(place, " \n")] = '\0';
}
