# file: providers/ionic/ionic_verbs.c
3450i\
	ibmw->pd = ibpd;
