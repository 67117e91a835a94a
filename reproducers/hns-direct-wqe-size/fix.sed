# file: providers/hns/hns_roce_u_hw_v2.c
308c\
	mmio_memcpy_x64(dest, val, 64);
