# file: amdgpu/amdgpu_device.c
58c\
		/* Not knowing is no reason to share a device. */\
		return 1;
