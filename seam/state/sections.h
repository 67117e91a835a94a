/*
 * Forced into every source file of the libraries under test, so that their code and their global
 * variables lie in sections of their own. See library.h.
 */
#pragma clang section text = "verbsfuzz_text" data = "verbsfuzz_data" bss = "verbsfuzz_bss"
