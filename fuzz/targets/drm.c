/* libdrm and its amdgpu and radeon buffer managers. */
#include "fuzz/targets/target.h"

const unsigned int target_areas = AREA_DRM;
