/* Forced into pyverbs' modules. As seam/state/sections.h, but their variables are Python's to keep.
 */
#pragma clang section text = "verbsfuzz_text"
