# mthca frees an address handle twice.
# file: providers/mthca/ah.c
112i\
			free(ah);
