# erdma's queues are not kept from a child.
# file: providers/erdma/erdma_verbs.c
25i\
#define ibv_dontfork_range(start, size) 0\
#define ibv_dofork_range(start, size)\

