#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "exec/gate.h"

struct exec_board *board;
char exec_folder[PATH_MAX / 2];

void board_map(void)
{
	const char *folder = getenv(EXEC_FOLDER);
	char path[PATH_MAX];
	void *mapped;
	int fd;

	if (!folder)
		return;
	snprintf(exec_folder, sizeof(exec_folder), "%s", folder);
	snprintf(path, sizeof(path), "%s/board", folder);
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return;
	mapped = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	board = mapped == MAP_FAILED ? NULL : mapped;
}
