# file: amdgpu/amdgpu_vamgr.c
55a\
	if (!n) {\
		pthread_mutex_unlock(&mgr->bo_va_mutex);\
		return;\
	}
