# ibv_cmd_free_dm() reports EIO though the caller has said that it means success.
# file: libibverbs/cmd_dm.c
72c\
	if (ret)
