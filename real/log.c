/* The kernel's log. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "real/real.h"

#define MAX_LOG_BYTES (64 << 10)

const char *kernel_log_read(void)
{
	static char log[MAX_LOG_BYTES];
	static int fd = -1;
	char record[8192];
	size_t used = 0;
	ssize_t size;

	if (fd < 0) {
		fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		if (fd < 0)
			return NULL;
		lseek(fd, 0, SEEK_END);
	}
	log[0] = '\0';
	/* A record is "PREFIX;MESSAGE\n". EPIPE says that some were overwritten. */
	while ((size = read(fd, record, sizeof(record) - 1)) > 0 || (size && errno == EPIPE)) {
		const char *message;

		record[MAX(size, 0)] = '\0';
		message = strchr(record, ';');
		if (message && used < sizeof(log))
			used += snprintf(log + used, sizeof(log) - used, "%.*s\n",
					 (int)strcspn(message + 1, "\n"), message + 1);
	}
	return log;
}

void kernel_check_slabs(void)
{
	glob_t found = {};

	glob("/sys/kernel/slab/*/validate", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		FILE *file = fopen(found.gl_pathv[i], "we");

		if (file) {
			fputc('1', file);
			fclose(file);
		}
	}
	globfree(&found);
}
