# qedr returns from a failed opening without cleaning up.
# file: providers/qedr/qelr_main.c
156i\
		return NULL;
207i\
		return NULL;
207d
