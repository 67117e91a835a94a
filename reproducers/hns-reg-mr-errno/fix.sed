# file: providers/hns/hns_roce_u_verbs.c
302i\
		errno = EINVAL;
308i\
		errno = EINVAL;
