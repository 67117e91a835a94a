# file: providers/ionic/ionic.c
115a\
	free(ctx);
