/*
 * The fake DRM: five GPUs, each with a card node and a render node.
 *
 * A *GEM object* is a buffer on one GPU. Each open file has its own handles for them, from 1. The
 * buffer's memory lives while a handle, a dma-buf, a mapping or a registration holds it.
 */
#ifndef MOCK_DRM_DRM_H
#define MOCK_DRM_DRM_H

#include <fcntl.h>

#include <libdrm/drm.h>

#include "mock/files/dmabuf.h"
#include "mock/files/filesystem.h"

#define GPU_COUNT 5
#define DRM_MAJOR_NUMBER 226
#define FIRST_RENDER_MINOR 128

struct drm_file;

/* A table of these ends with an empty row. */
struct drm_ioctl {
	unsigned long number;
	int (*handler)(struct drm_file *file, void *argument);
	bool card_only;
};

struct drm_driver {
	enum gpu_driver id;
	int major, minor;
	const char *description;
	uint16_t vendor, device; /* 0 for one that is not on PCI */
	/* Of a dumb buffer's rows: in bytes, or if that is 0 in pixels, by the bytes in one. */
	unsigned int pitch_alignment, width_alignments[5];
	const struct drm_ioctl *ioctls; /* its own */
};

struct gem {
	unsigned int gpu;
	struct buffer *buffer; /* NULL for user memory */
	uint64_t user_bytes;
	unsigned int handles;
	struct dmabuf *dmabuf; /* held for as long as it has a handle */
	uint32_t name;
	uint64_t map_offset;
	bool imported, cannot_map, cannot_export, cannot_pin;
	struct gem *next;
};

struct gem_handle {
	struct gem *gem;
	unsigned int shared; /* its turn among the file's exports and imports, or 0 */
};

struct drm_file {
	struct file file;
	unsigned int gpu;
	const struct drm_driver *driver;
	bool is_card, is_master, authenticated;
	struct gem_handle *handles;
	size_t capacity;
	unsigned int shares;
};

extern const struct drm_driver drm_amdgpu, drm_i915, drm_radeon, drm_vgem;
extern const struct drm_driver *gpus[GPU_COUNT]; /* NULL for one that is absent */

/* core.c */

/* Leaves one GPU of @driver, or none at all. */
void gpus_choose(enum gpu_driver driver);
struct file *drm_open_minor(unsigned int minor);
/* GPU_NONE for any other file. */
enum gpu_driver file_gpu(const struct file *file);
int gpu_find(enum gpu_driver driver, unsigned int nth, bool render);

/* gem.c */
/* Makes an object of @size bytes, or with a @size of 0 one that has no buffer, and gives it a
 * handle. */
int gem_create(struct drm_file *file, uint64_t size, uint32_t *handle);
struct gem *gem_lookup(const struct drm_file *file, uint32_t handle);
/* The offset at which the file maps the object. */
int gem_map_offset(const struct drm_file *file, uint32_t handle, __u64 *offset);
int gem_map(struct file *file, struct map_request *request);
void gem_close_all(struct drm_file *file);
extern const struct drm_ioctl gem_ioctls[];

/* sysfs.c: the table that would hold @path; NULL if it is not about a GPU. */
const struct node *gpu_nodes(const char *path);
/* Each GPU's table, and after them that of /dev/dri. */
const struct node *gpu_table(unsigned int index);

#endif
