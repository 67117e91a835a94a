# file: providers/mthca/memfree.c
104i\
		db_tab->page[i].db_rec.buf = NULL;
