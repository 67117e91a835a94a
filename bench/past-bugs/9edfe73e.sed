# bnxt_re keeps the completions of a QP that is reset.
# without: race-bnxt-re-reset-poll
# file: providers/bnxt_re/verbs.c
2199d
2205,2206d
