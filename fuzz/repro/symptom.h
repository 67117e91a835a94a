/* Symptoms: what a plain C program can see of a finding, with no ledger to help it. */
#ifndef FUZZ_REPRO_SYMPTOM_H
#define FUZZ_REPRO_SYMPTOM_H

#include "fuzz/repro/repro.h"

enum symptom_type {
	SYMPTOM_NONE,	/* there is no finding */
	SYMPTOM_UNSEEN, /* only `verbsfuzz run` can tell */
	SYMPTOM_CRASH,
	SYMPTOM_SANITIZER, /* the libraries must have been built with it */
	SYMPTOM_HANG,
	SYMPTOM_CONDITION, /* something holds after the call */
	SYMPTOM_GROWTH,	   /* there is more of something after the program than before */
	SYMPTOM_IN_KERNEL, /* `verbsfuzz exec` sees it in the requests */
};

struct symptom {
	enum symptom_type type;
	const struct verdict *verdict;
	int call; /* that is marked, or -1 */
	/* C. In a condition, "SUCCEEDED" stands for the call's outcome. */
	char text[400];
};

void symptom_of(struct symptom *symptom, const struct verdict *verdict);

#endif
