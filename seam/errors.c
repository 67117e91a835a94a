#include "seam/errors.h"

#include <string.h>

const char *error_name(int error)
{
	static const char *const completions[MAX_ERROR - MAX_ERRNO] = {
		"LOC_LEN_ERR",	     "LOC_QP_OP_ERR",	  "LOC_EEC_OP_ERR",	"LOC_PROT_ERR",
		"WR_FLUSH_ERR",	     "MW_BIND_ERR",	  "BAD_RESP_ERR",	"LOC_ACCESS_ERR",
		"REM_INV_REQ_ERR",   "REM_ACCESS_ERR",	  "REM_OP_ERR",		"RETRY_EXC_ERR",
		"RNR_RETRY_EXC_ERR", "LOC_RDD_VIOL_ERR",  "REM_INV_RD_REQ_ERR", "REM_ABORT_ERR",
		"INV_EECN_ERR",	     "INV_EEC_STATE_ERR", "FATAL_ERR",		"RESP_TIMEOUT_ERR",
		"GENERAL_ERR",
	};

	if (error > MAX_ERRNO && error <= MAX_ERROR)
		return completions[error - MAX_ERRNO - 1];
	if (error == ENOTSUPP)
		return "ENOTSUPP";
	return (error > 0 ? strerrorname_np(error) : NULL) ?: "errno?";
}
