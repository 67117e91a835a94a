# file: providers/mana/qp.c
533,536d
550i\
		mana_remove_qp(ctx, qp);\
		mana_drain_cqes(qp);
