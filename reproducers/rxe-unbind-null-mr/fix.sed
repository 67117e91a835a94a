# file: providers/rxe/rxe.c
1534a\
		if (ibmr)
