# ibv_dereg_mr() reads the MR's type after the provider has freed it.
# file: libibverbs/verbs.c
672a\
	type = verbs_get_mr(mr)->mr_type;
