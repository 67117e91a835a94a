/*
 * Hazards: arguments that no caller would pass, and that drivers are known to answer with a
 * warning. That taints a host, and stops one that has panic_on_warn.
 */
#ifndef REAL_HAZARD_H
#define REAL_HAZARD_H

#include "abi/uverbs.h"

bool request_is_hazard(const struct uverbs_request *request);
bool ioctl_is_hazard(unsigned long number, const void *argument);

#endif
