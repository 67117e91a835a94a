#include "abi/settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "abi/uverbs.h"

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

#define PROVIDER_NAME(id, name) #name,

static const char *const provider_names[] = { FOR_EACH_PROVIDER(PROVIDER_NAME) NULL };
static const char environment[] = "env";
static const char *const off_on[] = { "off", "on", NULL };
static const char *const allocation_types[] = { "ANON",	       "HUGE", "CONTIG", "PREFER_CONTIG",
						"PREFER_HUGE", "ALL",  NULL };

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
	[SETTING_KERNEL] = { "kernel", NULL, WORDS("7.2", "6.12", "5.4", "4.18", "4.14"), 0, 0,
			     "the kernel release, which decides what requests exist" },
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
	[SETTING_GENERATION] = { "device", "generation", WORDS("newest", "older", "oldest"), 0, 0,
				 "of the hardware, for the providers that tell them apart" },
	[SETTING_DOORBELL_OFFSET] = { "device", "doorbell_offset", NULL, 0, 4088,
				      "where in its page a doorbell lies, on efa; likewise the clock on mlx4" },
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
	[SETTING_CQE_SIZE] = VARIABLE("MLX5_CQE_SIZE", 256, "bytes in a completion"),
	[SETTING_TOTAL_UUARS] = VARIABLE("MLX5_TOTAL_UUARS", 4096, "doorbell registers"),
	[SETTING_LOW_LATENCY_UUARS] =
		VARIABLE("MLX5_NUM_LOW_LAT_UUARS", 4096, "of which dedicated to one QP"),
	[SETTING_SHUT_UP_BF] = VARIABLE("MLX5_SHUT_UP_BF", 1, "use no BlueFlame register"),
	[SETTING_PREFER_BF] = VARIABLE("MLX5_POST_SEND_PREFER_BF", 1, "post through BlueFlame"),
	[SETTING_SINGLE_THREADED] = VARIABLE("MLX5_SINGLE_THREADED", 1, "take no spin locks"),
	[SETTING_SCATTER_TO_CQE] =
		VARIABLE("MLX5_SCATTER_TO_CQE", 1, "small messages arrive in the completion"),
	[SETTING_QP_SIGNATURE] = VARIABLE("MLX5_QP_SIGNATURE", 1, "sign work requests"),
	[SETTING_DEBUG_FILE] = VARIABLE_OF("MLX5_DEBUG_FILE", WORDS("/dev/null"), "where to log"),
	[SETTING_CQ_ALLOC_TYPE] =
		VARIABLE_OF("MLX_CQ_ALLOC_TYPE", allocation_types, "memory for CQs"),
	[SETTING_QP_ALLOC_TYPE] =
		VARIABLE_OF("MLX_QP_ALLOC_TYPE", allocation_types, "memory for QPs"),
	[SETTING_MR_ALLOC_TYPE] =
		VARIABLE_OF("MLX_MR_ALLOC_TYPE", allocation_types, "memory for ibv_alloc_buf()"),
	[SETTING_HUGE_CQ] = VARIABLE_OF("HUGE_CQ", WORDS("y"), "huge pages for CQs"),
	[SETTING_HUGE_RC] = VARIABLE_OF("HUGE_RC", WORDS("y"), "huge pages for RC QPs"),
	[SETTING_CQ_MAX_BLOCK] = VARIABLE("MLX_CQ_MAX_LOG2_CONTIG_BSIZE", 64,
					  "the largest block of a contiguous CQ"),
	[SETTING_CQ_MIN_BLOCK] = VARIABLE("MLX_CQ_MIN_LOG2_CONTIG_BSIZE", 64, "and the smallest"),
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

enum provider_id provider_named(const char *name)
{
	enum provider_id id = 0;

	while (id < PROVIDER_COUNT && strcasecmp(name, provider_names[id]) != 0)
		id++;
	return id;
}

bool setting_is_environment(enum setting_id id)
{
	return setting_table[id].keyword == environment;
}

bool setting_suits(enum setting_id id, enum provider_id provider)
{
	/* The rest are for all, but for mlx5's own variables. */
	static const uint64_t only_for[SETTING_COUNT] = {
		[SETTING_ODP] = ONLY(MLX5) | ONLY(RXE),
		[SETTING_DEVX] = ONLY(MLX5),
		[SETTING_DEVICE_MEMORY] = ONLY(MLX5) | ONLY(MANA),
		[SETTING_DM_OFFSET] = ONLY(MLX5),
		[SETTING_DMAH] = ONLY(MLX5),
		[SETTING_NULL_MR] = ONLY(MLX5),
		[SETTING_DATA_DIRECT] = ONLY(MLX5),
		[SETTING_CQE_VERSION] = ONLY(MLX5),
		[SETTING_CACHE_LINE] = ONLY(MLX5),
		[SETTING_FIRST_UAR] = ONLY(MLX5),
		[SETTING_GRH_REQUIRED] = ONLY(MLX5),
		[SETTING_CPUS] = ONLY(MLX5),
		[SETTING_GENERATION] = ~(ONLY(MLX5) | ONLY(RXE)),
		[SETTING_DOORBELL_OFFSET] = ONLY(EFA) | ONLY(MLX4),
	};

	if (id >= SETTING_CQE_SIZE && id <= SETTING_CQ_MIN_BLOCK)
		return provider == PROVIDER_MLX5;
	return !only_for[id] || provider_in(provider, only_for[id]);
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
	uint64_t provider = settings_get(settings, SETTING_PROVIDER);
	uint64_t age = settings_get(settings, SETTING_KERNEL);

	if (provider_in(provider, RECENT_PROVIDERS))
		age = 0;
	return releases[provider_in(provider, WHOLLY_MODELLED) ? age : MIN(age, 1)];
}
