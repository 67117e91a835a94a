# file: amdgpu/amdgpu_bo.c
214a\
	if (r)\
		bo->flink_name = 0;
