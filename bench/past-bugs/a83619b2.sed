# ibv_bind_mw() does not check its MR.
# file: libibverbs/verbs.h
2810,2811d
2813,2814d
