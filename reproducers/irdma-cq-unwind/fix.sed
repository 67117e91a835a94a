# file: providers/irdma/uverbs.c
606i\
			goto err_dereg_shadow;
606d
618i\
			irdma_free_hw_buf(info.shadow_area, IRDMA_DB_SHADOW_AREA_SIZE);
