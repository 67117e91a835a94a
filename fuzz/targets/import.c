/* Contexts and objects that are shared by descriptor and handle. */
#include "fuzz/targets/target.h"

const unsigned int target_areas = AREA_IMPORT;
