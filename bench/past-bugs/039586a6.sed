# efa gives a destroyed QP's completion to the next one with its number.
# file: providers/efa/verbs.c
916s/(!/(0 \&\& !/
