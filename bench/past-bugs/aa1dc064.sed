# bnxt_re maps the doorbell page for each PD, and unmaps one.
# file: providers/bnxt_re/verbs.c
229i\
	if (cntx->udpi.dbpage && bnxt_re_map_db_page(ibvctx, dbr, resp.dpi))\
		goto fail;
