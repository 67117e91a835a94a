# file: xf86drm.c
1373a\
    if (!version)\
        return NULL;\

1385a\
    if ((version->name_len && !version->name) || (version->date_len && !version->date) ||\
        (version->desc_len && !version->desc)) {\
        drmFreeKernelVersion(version);\
        return NULL;\
    }\

1397a\
    if (retval)
1398a\
    if (retval && (!retval->name || !retval->date || !retval->desc)) {\
        drmFreeVersion(retval);\
        retval = NULL;\
    }
# file: amdgpu/amdgpu_device.c
207a\
	if (!version) {\
		r = -ENOMEM;\
		goto cleanup;\
	}
