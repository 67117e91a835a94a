/* The library for AFL_CUSTOM_MUTATOR_LIBRARY: see relay.h. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/targets/relay.h"

/* For each turn of AFL++'s own mutations, which is some hundreds of runs. */
#define MUTANTS_A_TURN 4096

static struct relay *relay;
static uint8_t input[1 << 16];

/* The files of AFL++'s queue. A target that has been restarted is given them all again. */
static char **queue;
static size_t queue_length, queue_given;
static pid_t target;

void *afl_custom_init(void *engine, unsigned int seed)
{
	int fd = memfd_create("relay", 0);
	char number[16];

	if (fd < 0 || ftruncate(fd, sizeof(*relay)))
		err(3, "cannot make shared memory");
	relay = mmap(NULL, sizeof(*relay), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (relay == MAP_FAILED)
		err(3, "cannot map shared memory");
	relay->seed = seed;
	snprintf(number, sizeof(number), "%d", fd);
	setenv(RELAY_VARIABLE, number, 1);
	return engine;
}

/* Returns whether it has changed the file. */
uint8_t afl_custom_queue_new_entry(void *state, const char *path, const char *origin)
{
	(void)state, (void)origin;
	queue = reallocarray(queue, queue_length + 1, sizeof(*queue));
	if (!queue)
		err(3, "cannot note %s", path);
	queue_given += queue_given == queue_length;
	queue[queue_length++] = strdup(path);
	return 0;
}

unsigned int afl_custom_fuzz_count(void *state, const uint8_t *data, size_t size)
{
	(void)state, (void)data, (void)size;
	return MUTANTS_A_TURN;
}

static size_t read_input(const char *path)
{
	FILE *file = fopen(path, "re");
	size_t size;

	if (!file)
		return 0;
	size = fread(input, 1, sizeof(input), file);
	fclose(file);
	return size;
}

size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **output)
{
	size_t taken;

	(void)state;
	if (target && target != relay->maker)
		queue_given = 0;
	target = relay->maker;
	if (queue_given < queue_length) {
		taken = read_input(queue[queue_given++]);
	} else {
		taken = relay->size;
		memcpy(input, relay->mutant, taken);
		relay->size = 0;
	}
	*output = taken ? input : data;
	return taken ?: size;
}

void afl_custom_deinit(void *state)
{
	(void)state;
}
