# On-demand MRs are kept from a child, as pinned ones are.
# file: libibverbs/verbs.c
315c\
	bool odp_mr = false;
672a\
	access = 0;
