/*
 * Known findings: the folders of reproducers/, built into each executable.
 *
 * Each has the titles that its defect gives, and rules that say in which calls it strikes. A
 * finding is explained only if both agree, so another defect under the same title still shows.
 * docs/findings.md describes the files.
 */
#ifndef FUZZ_KNOWN_KNOWN_H
#define FUZZ_KNOWN_KNOWN_H

#include "fuzz/executor/step.h"

#define MAX_TITLES 16
#define MAX_RULES 16
#define MAX_CONDITIONS 6

enum condition_type {
	CONDITION_FAILED,   /* a libc call of a kind failed under a function */
	CONDITION_SETTING,  /* a setting is given */
	CONDITION_DEFAULT,  /* some settings all have their usual values */
	CONDITION_AT_LEAST, /* an argument's value */
	CONDITION_BELOW,
	CONDITION_HAS_BITS,
};

struct condition {
	enum condition_type type;
	const char *name;
	uint64_t value;
};

enum action {
	ACTION_AVOID,	 /* keep it from happening, because a sanitizer would end the process */
	ACTION_TOLERATE, /* drop the finding, if the rule held in its call */
	ACTION_TOLERATE_LATER, /* or in an earlier one, because the damage shows later */
	ACTION_SERIALISE,      /* never let one of its ops overlap one of its rivals */
};

#define MAX_RULE_OPS 48

struct rule {
	enum action action;
	const char *text;
	char *words;			       /* a copy of it, which the conditions point into */
	const struct op *ops[MAX_RULE_OPS];    /* any of these; or any at all, if there is none */
	const struct op *rivals[MAX_RULE_OPS]; /* likewise, on another thread */
	uint64_t with, without;		       /* facts */
	uint64_t providers;		       /* any of these; or any at all, if there is none */
	size_t condition_count;
	struct condition conditions[MAX_CONDITIONS];
};

struct known {
	/* As the build embeds them */
	const char *name;
	const char *description;
	const char *program;

	const char *summary, *versions, *confirmed, *cause;
	struct rating rating;
	const char *needs;     /* what it takes that no replay can take away, or NULL */
	const char *formerly;  /* the name of a folder that was merged into this one, or NULL */
	const char *sanitizer; /* the only one that shows it; NULL if any build does */
	size_t title_count, rule_count;
	const char *titles[MAX_TITLES];
	struct rule rules[MAX_RULES];
	bool is_race; /* it has a rule that serialises */
	bool active;  /* its reproducer fires on the libraries that were built */
	/* NULL, or why this build cannot try its reproducer. Its rules are then on. */
	const char *untested;
};

/* Ends with an empty row. */
extern struct known known_findings[];
#define for_each_known(known) \
	for (struct known * (known) = known_findings; (known)->name; (known)++)

static inline bool known_steers(const struct known *known)
{
	return known->active || known->untested;
}

/* description.c. Returns NULL, or a message that starts with the line's number. */
const char *known_parse(struct known *known);

/* known.c */
/* Parses every description. A bad one ends the process, since it is part of the build. */
void known_load(void);
/* Activates those that pass @test. Returns how many. */
unsigned int known_activate_if(bool (*test)(struct known *known));
/* While it is set, no other explains a finding. */
extern const struct known *known_probed;
/* Whether one that is not active may still be in the libraries, and so has an equal claim. */
extern bool known_unprobed;
const struct known *known_to_avoid(const struct step *step);
const struct known *known_to_serialise(const struct call *one, const struct call *other);
const struct known *known_explaining(const struct finding *finding, const struct step *steps,
				     size_t count);

/* Whether a `tolerate` rule of any known finding, active or not, covers @finding. */
bool known_tolerates(const struct finding *finding, const struct step *steps);

/* probe.c */
/* Activates those whose reproducer fires on the execution's backend. Returns how many. */
unsigned int known_activate(void);
/* Parses its reproducer. The result lasts until the next call. */
struct program *known_program(const struct known *known);

#endif
