# file: providers/ionic/ionic_verbs.c
2947i\
	if (wr->bind_mw.bind_info.mr)
2947s/^/\t/
