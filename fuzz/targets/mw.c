/* Memory windows, with the MRs and queues that they need. */
#include "fuzz/targets/target.h"

const unsigned int target_areas = AREA_MW;
