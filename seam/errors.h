/* Names of the ways in which a call can fail. */
#ifndef SEAM_ERRORS_H
#define SEAM_ERRORS_H

#define MAX_ERRNO 133
/* A work request's failure is numbered after the errnos, by its enum ibv_wc_status. */
#define COMPLETION_ERROR(status) (MAX_ERRNO + (int)(status))
#define MAX_ERROR COMPLETION_ERROR(21)

/* The kernel's own, which some drivers let out. */
#define ENOTSUPP 524

/* "EINVAL"; "errno?" for a number that has no name. */
const char *error_name(int error);

#endif
