# file: providers/mana/mana.c
321i\
static int no_copy_to(struct ibv_dm *dm, uint64_t offset, const void *from, size_t length)\
{\
	return EOPNOTSUPP;\
}\
\
static int no_copy_from(void *to, struct ibv_dm *dm, uint64_t offset, size_t length)\
{\
	return EOPNOTSUPP;\
}\

340i\
	dm->dm.memcpy_to_dm = no_copy_to;\
	dm->dm.memcpy_from_dm = no_copy_from;
