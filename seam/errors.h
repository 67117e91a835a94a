/* Names of errno values. */
#ifndef SEAM_ERRORS_H
#define SEAM_ERRORS_H

#define MAX_ERRNO 133

/* "EINVAL"; "errno?" for a number that has no name. */
const char *error_name(int error);

#endif
