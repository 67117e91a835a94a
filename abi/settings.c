#include "abi/settings.h"

#include <inttypes.h>
#include <stdio.h>

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

#define PROVIDER_NAME(name) #name,

static const char *const provider_names[] = { FOR_EACH_PROVIDER(PROVIDER_NAME) NULL };
static const char environment[] = "env";
static const char *const off_on[] = { "off", "on", NULL };

#define SWITCH(name, fallback, summary)                      \
	{                                                    \
		"device", name, off_on, fallback, 0, summary \
	}
#define LIMIT(name, fallback, summary)                          \
	{                                                       \
		"limit", name, NULL, fallback, 1 << 20, summary \
	}
#define VARIABLE(name, maximum, summary)                     \
	{                                                    \
		environment, name, NULL, 0, maximum, summary \
	}
#define VARIABLE_OF(name, words, summary)               \
	{                                               \
		environment, name, words, 0, 0, summary \
	}

const struct setting setting_table[SETTING_COUNT] = {
	[SETTING_PROVIDER] = { "provider", NULL, provider_names, 0, 0, "the device's driver" },
	[SETTING_SECOND_PROVIDER] = { "second_provider", NULL, provider_names, 0, 0,
				      "adds device 1, with this driver" },
	[SETTING_KERNEL] = { "kernel", NULL, WORDS("7.2", "6.12", "5.4", "4.18", "4.14"), 0, 0,
			     "the kernel release, which decides what requests exist" },
	[SETTING_COPY_ON_FORK] = { "copy_on_fork", NULL, off_on, 0, 0,
				   "the kernel reports it, as all have since 5.13, so fork tracking stays off" },
	[SETTING_ODP] = { "device", "odp", WORDS("implicit", "explicit", "off"), 0, 0,
			  "on-demand paging" },
	[SETTING_DEVX] = SWITCH("devx", 1, "DEVX contexts and UMEMs"),
	[SETTING_DEVICE_MEMORY] = { "device", "memory", NULL, 128 << 10, 1 << 20,
				    "bytes of device memory" },
	[SETTING_DM_OFFSET] = SWITCH("memory_offset", 0, "device memory starts inside a page"),
	[SETTING_DMAH] = SWITCH("dmah", 1, "DMA handles"),
	[SETTING_NULL_MR] = SWITCH("null_mr", 1, "a key that discards writes"),
	[SETTING_CC_BOUNCE] = SWITCH(
		"cc_bounce", 0, "a confidential guest: only shared dma-bufs can be registered"),
	[SETTING_CC_HEAP] = SWITCH("cc_heap", 1, "the system_cc_shared dma-heap exists"),
	[SETTING_DATA_DIRECT] = SWITCH("data_direct", 1, "a data-direct device is present"),
	[SETTING_BLUEFLAME] = SWITCH("blueflame", 1, "write-combining doorbell pages"),
	[SETTING_CQE_VERSION] = { "device", "cqe_version", NULL, 1, 1,
				  "1 names a QP by user index, 0 by number" },
	[SETTING_CACHE_LINE] = { "device", "cache_line", WORDS("64", "128", "256"), 0, 0,
				 "bytes in a cache line" },
	[SETTING_FIRST_UAR] = { "device", "first_uar", NULL, 16, 1 << 23,
				"the first doorbell page's id" },
	[SETTING_FIRST_QP] = { "device", "first_qp", NULL, 0, 1 << 23, "added to every QP number" },
	[SETTING_REUSE_NUMBERS] = SWITCH(
		"reuse_numbers", 0,
		"a new queue gets the lowest free number, as it may once the numbers have wrapped"),
	[SETTING_ETHERNET] =
		SWITCH("ethernet", 0, "a port that can be InfiniBand or Ethernet is the latter"),
	[SETTING_GENERATION] = { "device", "generation", WORDS("newest", "older", "oldest"), 0, 0,
				 "of the hardware, for the providers that tell them apart" },
	[SETTING_DOORBELL_OFFSET] = { "device", "doorbell_offset", NULL, 0, 4088,
				      "where in its page a doorbell or a clock lies" },
	[SETTING_GRH_REQUIRED] = SWITCH(
		"grh_required", 0, "an InfiniBand port needs a GRH, as a virtual function's does"),
	[SETTING_PRIVILEGED] = { "limit", "privileged", off_on, 1, 0,
				 "the process has CAP_NET_RAW and CAP_SYS_ADMIN" },
	[SETTING_CPUS] = { "limit", "cpus", NULL, MACHINE_CPUS, MACHINE_CPUS,
			   "processors, from the first, that the process may run on" },
	[SETTING_MAX_OBJECTS] = LIMIT("objects", 1 << 20, "kernel objects that the device holds"),
	[SETTING_LOCKED_PAGES] = LIMIT("locked_pages", 1 << 20, "pages that may be pinned"),
	[SETTING_OPEN_FILES] = LIMIT("files", 1024, "descriptors that may be opened"),
	[SETTING_HUGE_PAGES] = LIMIT("huge_pages", 8, "huge pages in the system's pool"),
	[SETTING_FORK_SAFE] = VARIABLE("RDMAV_FORK_SAFE", 1, "as ibv_fork_init()"),
	[SETTING_IBV_FORK_SAFE] = VARIABLE("IBV_FORK_SAFE", 1, "as ibv_fork_init()"),
	[SETTING_HUGEPAGES_SAFE] =
		VARIABLE("RDMAV_HUGEPAGES_SAFE", 1, "fork tracking looks up page sizes"),
	[SETTING_DISASSOC_DESTROY] =
		VARIABLE("RDMAV_ALLOW_DISASSOC_DESTROY", 1, "EIO from a destroy is success"),
	[SETTING_SHOW_WARNINGS] =
		VARIABLE("IBV_SHOW_WARNINGS", 1, "warn of devices with no provider"),
	PROVIDER_VARIABLES,
};

uint64_t setting_maximum(enum setting_id id)
{
	const char *const *words = setting_table[id].words;
	uint64_t last = 0;

	if (!words)
		return setting_table[id].maximum;
	while (words[last + 1])
		last++;
	return last;
}

bool setting_is_environment(enum setting_id id)
{
	return setting_table[id].keyword == environment;
}

bool setting_suits(enum setting_id id, const struct settings *settings)
{
	static uint64_t of_some;

	if (!of_some)
		for (enum provider_id each = 0; each < PROVIDER_COUNT; each++)
			of_some |= providers[each]->settings;
	return BIT(id) & (~of_some | settings_provider(settings, 0)->settings |
			  settings_provider(settings, 1)->settings);
}

const char *setting_text(enum setting_id id, uint64_t value, char buffer[static 24])
{
	if (setting_table[id].words)
		return setting_table[id].words[value];
	snprintf(buffer, 24, "%" PRIu64, value);
	return buffer;
}

bool settings_shape_machine(const struct settings *settings)
{
	for (enum setting_id id = SETTING_PROVIDER + 1; id < SETTING_COUNT; id++)
		if (settings->given[id] && !setting_is_environment(id))
			return true;
	return false;
}

void settings_take_machine(struct settings *settings, const struct settings *machine)
{
	for (enum setting_id id = 0; id < SETTING_COUNT; id++) {
		if (setting_is_environment(id))
			continue;
		settings->given[id] = machine->given[id];
		settings->value[id] = machine->value[id];
	}
}

unsigned int settings_release(const struct settings *settings)
{
	static const unsigned int releases[] = { RELEASE(7, 2), RELEASE(6, 12), RELEASE(5, 4),
						 RELEASE(4, 18), RELEASE(4, 14) };
	unsigned int oldest = MAX(settings_provider(settings, 0)->oldest_kernel,
				  settings_provider(settings, 1)->oldest_kernel);

	return MAX(releases[settings_get(settings, SETTING_KERNEL)], oldest);
}
