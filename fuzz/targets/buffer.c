/* Provider buffers, queues, device memory and allocators. */
#include "fuzz/targets/target.h"

const unsigned int target_areas = AREA_BUFFER;
