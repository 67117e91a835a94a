/*
 * libFuzzer learns from every strcmp() that the sanitizers intercept. Those here compare paths and
 * names of drivers, which no input holds, so the linker puts this in place of its hooks.
 */
#include "fuzz/targets/target.h"

void ignore_comparison(void)
{
}
