#include "seam/errors.h"

#include <string.h>

const char *error_name(int error)
{
	return (error > 0 ? strerrorname_np(error) : NULL) ?: "errno?";
}
