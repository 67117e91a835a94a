# file: providers/siw/siw.c
20i\
/* The kernel fails the command if it has no offset to give. */\
#undef SIW_INVAL_UOBJ_KEY\
#define SIW_INVAL_UOBJ_KEY UINT64_MAX\

