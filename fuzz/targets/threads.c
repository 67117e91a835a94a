/* Races in all the libraries that promise to be thread-safe. */
#include "fuzz/targets/target.h"

const unsigned int target_areas = AREA_ALL | AREA_CM | AREA_THREADS;
