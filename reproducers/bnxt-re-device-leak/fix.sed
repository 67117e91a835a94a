# file: providers/bnxt_re/main.c
319i\
static void bnxt_re_uninit_device(struct verbs_device *vdev)\
{\
	free(to_bnxt_re_dev(&vdev->device));\
}\

324a\
	.uninit_device = bnxt_re_uninit_device,
