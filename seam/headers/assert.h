/*
 * assert(), but the library goes on if the failure is a known finding, as it would in a build with
 * NDEBUG. Like libc's, this header may be included again.
 */
#include_next <assert.h>

#ifndef NDEBUG
/* A shared library also runs where there is no seam. */
__attribute__((weak)) int seam_excuses_assertion(void);

#undef assert
#define assert(condition)                                                      \
	((condition) || (seam_excuses_assertion && seam_excuses_assertion()) ? \
		 (void)0 :                                                     \
		 __assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif
