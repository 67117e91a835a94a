/* A finding of the latest execution, written for a person. */
#ifndef FUZZ_EXECUTOR_REPORT_H
#define FUZZ_EXECUTOR_REPORT_H

#include "fuzz/executor/executor.h"

void report_print(FILE *out, const struct verdict *verdict);
/* "function file:line", or just the function if no symbolizer is installed. */
void frame_describe(uintptr_t pc, char *text, size_t size);
/* "ok", an errno's name, "fails", "skipped" or "unfinished". */
const char *step_result(const struct step *step);

/* symbolizer.c: "FILE:LINE" of @pc. Leaves @place as it is if nobody can tell. */
void symbolizer_place(uintptr_t pc, char *place, size_t size);

#endif
