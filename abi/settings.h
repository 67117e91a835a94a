/*
 * Settings: the machine that a program asks for. They choose the providers and the kernel release,
 * vary the device's capabilities and the system's limits, and give the values that the libraries
 * read with getenv().
 *
 * A setting's number and the order of its words are part of the binary format: only append.
 */
#ifndef ABI_SETTINGS_H
#define ABI_SETTINGS_H

#include "abi/provider.h"

enum setting_id {
	SETTING_PROVIDER,
	SETTING_KERNEL,
	SETTING_ODP,
	SETTING_DEVX,
	SETTING_DEVICE_MEMORY,
	SETTING_DM_OFFSET,
	SETTING_DMAH,
	SETTING_NULL_MR,
	SETTING_CC_BOUNCE,
	SETTING_CC_HEAP,
	SETTING_DATA_DIRECT,
	SETTING_BLUEFLAME,
	SETTING_CQE_VERSION,
	SETTING_CACHE_LINE,
	SETTING_FIRST_UAR,
	SETTING_FIRST_QP,
	SETTING_MAX_OBJECTS,
	SETTING_LOCKED_PAGES,
	SETTING_OPEN_FILES,
	SETTING_HUGE_PAGES,
	SETTING_FORK_SAFE,
	SETTING_IBV_FORK_SAFE,
	SETTING_HUGEPAGES_SAFE,
	SETTING_DISASSOC_DESTROY,
	SETTING_SHOW_WARNINGS,
	SETTING_CQE_SIZE,
	SETTING_TOTAL_UUARS,
	SETTING_LOW_LATENCY_UUARS,
	SETTING_SHUT_UP_BF,
	SETTING_PREFER_BF,
	SETTING_SINGLE_THREADED,
	SETTING_SCATTER_TO_CQE,
	SETTING_QP_SIGNATURE,
	SETTING_DEBUG_FILE,
	SETTING_CQ_ALLOC_TYPE,
	SETTING_QP_ALLOC_TYPE,
	SETTING_MR_ALLOC_TYPE,
	SETTING_HUGE_CQ,
	SETTING_HUGE_RC,
	SETTING_CQ_MAX_BLOCK,
	SETTING_CQ_MIN_BLOCK,
	SETTING_GENERATION,
	SETTING_DOORBELL_OFFSET,
	SETTING_GRH_REQUIRED,
	SETTING_PRIVILEGED,
	SETTING_CPUS,
	SETTING_SECOND_PROVIDER,
	SETTING_COPY_ON_FORK,
	SETTING_REUSE_NUMBERS,
	SETTING_ETHERNET,
	SETTING_COUNT
};
static_assert(SETTING_COUNT <= 64, "a set of settings is a mask of 64 bits");

#define SETTING(name) BIT(SETTING_##name)

/* The machine has device 0, and device 1 if a second provider is given. */
#define MAX_DEVICES 2

/* Of a device's hardware. A provider that has fewer gives its newest in place of the rest. */
enum generation {
	GENERATION_NEWEST,
	GENERATION_OLDER,
	GENERATION_OLDEST,
	GENERATION_COUNT
};

#define MACHINE_CPUS 64

enum odp_support {
	ODP_IMPLICIT,
	ODP_EXPLICIT,
	ODP_OFF,
};

struct setting {
	const char *keyword;	  /* starts its header line */
	const char *name;	  /* NULL where the keyword says it all */
	const char *const *words; /* the value is an index into these; NULL for a number */
	uint64_t fallback;
	uint64_t maximum; /* of a number */
	const char *summary;
};

struct settings {
	bool given[SETTING_COUNT];
	uint64_t value[SETTING_COUNT];
};

extern const struct setting setting_table[SETTING_COUNT];

/* The largest value that the setting takes. */
uint64_t setting_maximum(enum setting_id id);
bool setting_is_environment(enum setting_id id);
/* Whether it changes anything for a provider of @settings. */
bool setting_suits(enum setting_id id, const struct settings *settings);
/* @buffer is used for numbers. */
const char *setting_text(enum setting_id id, uint64_t value, char buffer[static 24]);

static inline uint64_t settings_get(const struct settings *settings, enum setting_id id)
{
	return settings->given[id] ? settings->value[id] : setting_table[id].fallback;
}

static inline void settings_set(struct settings *settings, enum setting_id id, uint64_t value)
{
	settings->given[id] = true;
	settings->value[id] = value;
}

static inline unsigned int settings_devices(const struct settings *settings)
{
	return 1 + settings->given[SETTING_SECOND_PROVIDER];
}

/* Of @device; the first one's, if there is no such device. */
static inline const struct provider *settings_provider(const struct settings *settings,
						       unsigned int device)
{
	return providers[settings_get(settings, device && settings->given[SETTING_SECOND_PROVIDER] ?
							SETTING_SECOND_PROVIDER :
							SETTING_PROVIDER)];
}

/* Whether any is given that only the mock can honour: all but the provider and the environment. */
bool settings_shape_machine(const struct settings *settings);
/* Keeps the environment, and takes all else from @machine. */
void settings_take_machine(struct settings *settings, const struct settings *machine);

/* As RELEASE() writes it. It is never older than a provider's model. */
unsigned int settings_release(const struct settings *settings);

#endif
