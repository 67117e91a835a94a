/* librdmacm. */
#include "fuzz/targets/target.h"

const unsigned int target_areas = AREA_CM;
