# file: providers/qedr/qelr_verbs.c
878i\
	if (new_state == QELR_QPS_RST)\
		qp->state = QELR_QPS_RST;\

988s/status/-status/
