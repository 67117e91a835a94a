# file: providers/hns/hns_roce_u_verbs.c
465i\
		ret = ENOMEM;
465d
