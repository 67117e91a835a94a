/* The ioctls of DRM, dma-buf and the exporters: checks each, lets it fail or run, and books it. */
#include <errno.h>

#include <libdrm/drm.h>

#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"

enum gpu_driver seam_identify_gpu(int fd)
{
	char name[32] = "";
	struct drm_version version = { .name = name, .name_len = sizeof(name) - 1 };

	return seam.backend->ioctl(fd, DRM_IOCTL_VERSION, &version, NULL) ? GPU_NONE :
									    gpu_driver_named(name);
}

static void trace(const struct buffer_ioctl *ioctl, const void *argument, int result)
{
	bool has_handle = ioctl->effect == EFFECT_DESTROYS_HANDLE ||
			  (ioctl->effect == EFFECT_MAKES_HANDLE && result >= 0);
	const char *outcome = result < 0 ? error_name(-result) : "ok";

	if (has_handle)
		TRACE("ioctl %s handle=%u -> %s", ioctl->name, buffer_ioctl_value(ioctl, argument),
		      outcome);
	else
		TRACE("ioctl %s -> %s", ioctl->name, outcome);
}

int seam_buffer_ioctl(int fd, unsigned long number, void *argument)
{
	static const int errors[] = { ENOMEM, 0 };
	const struct descriptor *descriptor = descriptor_find(fd);
	const struct buffer_ioctl *ioctl =
		descriptor && descriptor->open ? buffer_ioctl_find(descriptor->file->gpu, number) :
						 NULL;
	struct event event;
	int result;

	if (!ioctl) {
		result = seam.backend->ioctl(fd, number, argument, NULL);
		TRACE("ioctl %#lx -> %s", number, result < 0 ? error_name(-result) : "ok");
		return result;
	}
	if (ioctl->effect == EFFECT_DESTROYS_HANDLE)
		objects_check_destroy(descriptor->file, OBJECT_GEM,
				      buffer_ioctl_value(ioctl, argument));
	result = ioctl->allocates ? fault_point(FAULT_IOCTL, errors) : 0;
	if (!result) {
		result = seam.backend->ioctl(fd, number, argument, NULL);
		seam_note_refusal(FAULT_IOCTL, MIN(result, 0));
	}
	if (ioctl->allocates)
		current->buffer_refused = result < 0;
	trace(ioctl, argument, result);
	if (result < 0)
		return result;
	buffer_ioctl_event(ioctl, argument, result, &event);
	if (event.new_fd >= 0)
		descriptor_add(event.new_fd, NULL);
	objects_apply(descriptor, &event);
	return result;
}
