# file: providers/irdma/uverbs.c
255i\
	if (!bind_info->mr)\
		return EOPNOTSUPP;\

