# bnxt_re sends a dirty request for an SRQ.
# file: providers/bnxt_re/verbs.c
2819s/ = {}//
