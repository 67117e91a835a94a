# file: libibverbs/device.c
247a\
		ibverbs_device_put(device);
