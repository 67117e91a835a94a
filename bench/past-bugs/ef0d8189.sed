# bnxt_re leaves the request for an SRQ dirty. This cannot misbehave: no member of it goes unset.
# file: providers/bnxt_re/verbs.c
2819s/ = {}//
