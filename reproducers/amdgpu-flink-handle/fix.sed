# file: amdgpu/amdgpu_bo.c
204a\
	if (r && fd != bo->dev->fd)\
		drmCloseBufferHandle(fd, handle);
