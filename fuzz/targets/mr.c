/* Memory regions of every kind, and the caller's memory under them. */
#include "fuzz/targets/target.h"

const unsigned int target_areas = AREA_MR;
