# A freed buffer's GEM handle is not closed.
# title: kernel objects: object outlives its wrapper in amdgpu_bo_free
# file: amdgpu/amdgpu_bo.c
/int amdgpu_bo_free(/,/^}/{/drmCloseBufferHandle/d}
