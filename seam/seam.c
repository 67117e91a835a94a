#include "seam/seam.h"

#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"
#include "seam/state/library.h"
#include "seam/state/pool.h"
#include "seam/threads/threads.h"

void seam_begin(const struct backend *backend, const struct settings *settings)
{
	library_restore();
	seam.backend = backend;
	seam.settings = settings;

	turn_count = 0;
	seam.devices_hidden = seam.keeps_contexts = false;
	seam_begin_call(-1, "teardown");
	backend->begin(settings);
}

void seam_record(struct snapshot *snapshot)
{
	heap_lend_to(snapshot);
}

bool seam_save(struct snapshot *snapshot)
{
	if (removed_devices() || streams_any_open() || !seam.backend->save(snapshot))
		return false;
	for (unsigned int i = 0; library_data(i).length; i++)
		snapshot_keep(snapshot, to_pointer(library_data(i).start), library_data(i).length);
	heap_save(snapshot);
	pool_save(snapshot);
	return true;
}

void seam_check_leaks(void)
{
	descriptors_check_leaks();
	/* A context maps pages as it needs them, and may hold them until it is closed. */
	if (!seam.keeps_contexts) {
		regions_check_leaks();
		segments_check_leaks();
	}
	heap_check_leaks();
}

void seam_end(void)
{
	seam_begin_call(-1, "teardown");
	streams_reset();
	heap_reset();
	seam.backend->end();
	seam.backend = NULL;
	pool_reset();
}

void seam_enter_library(const void *frame, bool faultable)
{
	current->stack_base = (uintptr_t)frame;
	current->in_library = true;
	current->faultable = faultable;
}

void seam_leave_library(void)
{
	current->in_library = false;
	current->faultable = false;
	current->stack_base = 0;
	locks_check_none_held();
}

/* A shared libibverbs looks for these by name. */
__attribute__((visibility("default"))) bool seam_copies_on_fork(void)
{
	return seam.backend && setting(SETTING_COPY_ON_FORK);
}

__attribute__((visibility("default"))) int seam_excuses_assertion(void)
{
	return seam.excuses_assertion && seam.excuses_assertion();
}

__attribute__((visibility("default"))) bool seam_netlink_device(unsigned int index,
								struct netlink_device *device)
{
	return seam.backend && !seam.devices_hidden && seam.backend->netlink_device(index, device);
}
