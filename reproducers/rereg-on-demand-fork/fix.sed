# file: libibverbs/verbs.c
602a\
	bool was_pinned = !(verbs_get_mr(mr)->access & IBV_ACCESS_ON_DEMAND);\
	bool is_pinned = flags & IBV_REREG_MR_CHANGE_ACCESS ? !(access & IBV_ACCESS_ON_DEMAND) : was_pinned;
628a\
	/* The kernel pins or unpins only along with a new translation. */\
	if (is_pinned != was_pinned && !(flags & IBV_REREG_MR_CHANGE_TRANSLATION)) {\
		errno = EOPNOTSUPP;\
		return IBV_REREG_MR_ERR_INPUT;\
	}\

629c\
	if (is_pinned && flags & IBV_REREG_MR_CHANGE_TRANSLATION) {
641a\
		if (flags & IBV_REREG_MR_CHANGE_ACCESS)\
			verbs_get_mr(mr)->access = access;
647c\
			err = was_pinned ? ibv_dofork_range(old_addr, old_len) : 0;
