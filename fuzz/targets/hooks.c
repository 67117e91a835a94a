/*
 * libFuzzer learns from every strcmp() that the sanitizers intercept. Those here compare paths and
 * names of drivers, which no input holds, so the linker leads its hooks to nothing.
 */
#include "seam/libc/wrap.h"

WRAP(void, __sanitizer_weak_hook_strcmp, void)
{
}
ALIAS(__sanitizer_weak_hook_strncmp, __sanitizer_weak_hook_strcmp);
ALIAS(__sanitizer_weak_hook_strcasecmp, __sanitizer_weak_hook_strcmp);
ALIAS(__sanitizer_weak_hook_strstr, __sanitizer_weak_hook_strcmp);
ALIAS(__sanitizer_weak_hook_memcmp, __sanitizer_weak_hook_strcmp);
