# file: providers/hns/hns_roce_u_verbs.c
537i\
	if (!(attr->comp_mask & IBV_CQ_INIT_ATTR_MASK_PD))\
		attr->parent_domain = NULL;\

