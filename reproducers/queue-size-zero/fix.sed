# file: util/util.h
81i\
	if (!n)\
		return 1;
