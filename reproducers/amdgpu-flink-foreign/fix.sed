# file: amdgpu/amdgpu_bo.c
211a\
\
	if (fd != bo->dev->fd) {\
		struct drm_gem_open probe = { .name = flink.name };\
\
		r = drmIoctl(fd, DRM_IOCTL_GEM_OPEN, &probe);\
		if (r) {\
			bo->flink_name = 0;\
			return r;\
		}\
		drmCloseBufferHandle(fd, probe.handle);\
	}
