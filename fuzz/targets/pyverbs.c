/* The objects of pyverbs, through an embedded Python. */
#include "fuzz/targets/target.h"

const unsigned int target_areas = AREA_PYTHON;
