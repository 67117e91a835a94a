/* The hosts, and going from one to another. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "exec/server/server.h"
#include "mock/cm/cm.h"
#include "mock/files/filesystem.h"
#include "mock/mock.h"

/* Each host numbers its QPs from a multiple of this, so that a wrong address seldom finds one. */
#define QP_NUMBERS_EACH BIT(16)

extern char state_start[] __asm__("__start_verbsfuzz_state");
extern char state_end[] __asm__("__stop_verbsfuzz_state");
#define STATE_BYTES ((uintptr_t)state_end - (uintptr_t)state_start)

struct serving serving;
struct list hosts;

static const struct backend backend = { MOCK_KERNEL };

static void swap_in(struct host *host)
{
	if (host == serving.host)
		return;
	if (serving.host)
		memcpy(serving.host->state, state_start, STATE_BYTES);
	memcpy(state_start, host->state, STATE_BYTES);
	memcpy(gpus, host->gpus, sizeof(gpus));
	serving.host = host;
	seam.backend = &backend;
	seam.settings = kernel.settings;
}

void serve(struct host *host, struct client *client)
{
	static struct process_ledger nobody;

	swap_in(host);
	serving.client = client;
	caller = client ? &client->process : host->idle;
	current->process = client ? &client->ledger : &nobody;
	seam_begin_call(0, "the program");
	if (!client)
		serving.call = (struct call){};
}

static struct exec_board *map_board(const char *folder)
{
	char path[PATH_MAX];
	void *board;
	int fd;

	snprintf(path, sizeof(path), "%s/board", folder);
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	board = mmap(NULL, sizeof(struct exec_board), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	return board == MAP_FAILED ? NULL : board;
}

static void write_node(const char *path, const char *text)
{
	struct host *host = serving.host;
	char place[PATH_MAX];
	FILE *file;

	snprintf(place, sizeof(place), "%s/root%s%s", host->folder, path, text ? "" : "/");
	for (char *slash = place + strlen(host->folder); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(place, 0755) && errno != EEXIST)
			host->board->lost = errno;
		*slash = '/';
	}
	file = text ? fopen(place, "we") : NULL;
	if (file)
		fputs(text, file);
	if (text && (!file || fclose(file)))
		host->board->lost = errno;
}

static void publish(const struct host *host)
{
	host->board->host = host->id;
	for_each_device(device) {
		struct board_device *entry = &host->board->devices[device->index];

		mock_describe_device(device, &entry->netlink);
		memcpy(entry->name, device->name, sizeof(entry->name));
		memcpy(entry->node, device->node, sizeof(entry->node));
	}
	filesystem_list(write_node);
}

static bool is_taken(unsigned int number)
{
	for_each_host(host)
		if (host->devices->host == number)
			return true;
	return false;
}

struct host *host_boot(const char *folder, const struct address_space *memory,
		       const struct descriptor_table *descriptors)
{
	static const struct drm_driver *all_gpus[GPU_COUNT];
	static struct cm_ports ports;
	static uint64_t last_id;
	struct settings *settings = POOL_NEW(struct settings);
	struct host *host = POOL_NEW(struct host);
	unsigned int number = 0;

	host->board = map_board(folder);
	if (!host->board)
		return NULL;
	if (!last_id)
		memcpy(all_gpus, gpus, sizeof(gpus));
	while (is_taken(number))
		number++;
	host->id = ++last_id;
	host->users = 1;
	host->folder = memcpy(pool_allocate(strlen(folder) + 1), folder, strlen(folder));
	host->state = pool_allocate(STATE_BYTES);
	memcpy(host->gpus, all_gpus, sizeof(gpus));
	swap_in(host);
	if (host->board->one_gpu)
		gpus_choose(host->board->gpu);
	memcpy(host->gpus, gpus, sizeof(gpus));

	*settings = host->board->settings;
	settings_set(settings, SETTING_FIRST_QP,
		     settings_get(settings, SETTING_FIRST_QP) + number % 127 * QP_NUMBERS_EACH);
	mock_begin(settings, memory, number);
	seam.settings = settings;
	kernel.ports = &ports;
	caller->descriptors = descriptors;
	host->idle = caller;
	host->devices = devices;
	host->device_count = device_count;
	list_add(&hosts, &host->node);
	publish(host);
	return host;
}

void host_put(struct host *host)
{
	if (--host->users)
		return;
	list_remove(&host->node);
	munmap(host->board, sizeof(*host->board));
	host->board = NULL;
}

struct host *host_of(const struct device *device)
{
	for_each_host(host)
		if (host->devices == device - device->index)
			return host;
	return NULL;
}

struct client *host_client(const struct host *host, uint64_t id)
{
	struct interval *found = intervals_at(&host->clients, id);

	return found ? CONTAINER_OF(found, struct client, id) : NULL;
}
