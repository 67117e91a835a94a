# efa leaks a context's table of QPs.
# file: providers/efa/efa.c
131d
