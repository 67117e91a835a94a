# file: amdgpu/amdgpu_device.c
185c\
		if (flag_auth && !flag_authexist && (dev->flink_fd < 0 || dev->flink_fd == dev->fd)) {
