/* The little that we tell the sanitizers, in a form that builds without them. */
#ifndef SEAM_SANITIZER_H
#define SEAM_SANITIZER_H

#include <sanitizer/asan_interface.h>

/* For code that reads across redzones or stack frames on purpose. */
#define UNCHECKED __attribute__((no_sanitize("address", "memory", "undefined")))

#endif
