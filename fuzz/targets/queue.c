/* Queues, and the work in them. */
#include "fuzz/targets/target.h"

const unsigned int target_areas = AREA_QUEUE;
