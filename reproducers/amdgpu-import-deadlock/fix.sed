# file: amdgpu/amdgpu_bo.c
377a\
	if (bo) {\
		pthread_mutex_unlock(&dev->bo_table_mutex);\
		amdgpu_bo_free(bo);\
		return r;\
	}
