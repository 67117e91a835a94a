/* dma-bufs, from their exporters to their registration and through the NIC. */
#include "fuzz/targets/target.h"

const unsigned int target_areas = AREA_DMABUF;
