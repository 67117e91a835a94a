# file: providers/ocrdma/ocrdma_verbs.c
164i\
			pd->dpp_va = NULL;
