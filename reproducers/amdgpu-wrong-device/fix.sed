# file: amdgpu/amdgpu_device.c
45a\
#include <limits.h>\

58c\
		return INT_MIN;
174c\
			if (!(r = fd_compare(dev->fd, fd)) || r == INT_MIN)
176a\
	/* Not knowing is no reason to share a device, nor to make a second. */\
	if (dev && r) {\
		pthread_mutex_unlock(&dev_mutex);\
		return -ENOMEM;\
	}\

