/*
 * A scene for each kind of finding, in a table for each family of checks. Every scene is played
 * twice: when it is `wrong` its kind must fire and no other, and when it is not, nothing may.
 */
#ifndef TESTS_UNIT_FINDINGS_SCENES_H
#define TESTS_UNIT_FINDINGS_SCENES_H

#include "seam/libc/libc.h"
#include "tests/unit/support.h"

struct scene {
	enum finding_kind kind;
	scene_function *function; /* NULL if the program alone brings it about */
	const char *text;	  /* of the program */
	const char *culprit;	  /* the function that the finding blames */
	const char *quiet_text;	  /* if the program must differ too */
	bool apart;		  /* a sanitizer reports it, so it needs a process of its own */
};

/* A kind that needs a whole process or another build. @script has a firing and a quiet case. */
struct scripted {
	enum finding_kind kind;
	const char *script; /* in tests/ */
	const char *subject, *culprit;
};

/* Each ends in an empty row. */
extern const struct scene crash_scenes[], descriptor_scenes[], flight_scenes[], lock_scenes[],
	memory_scenes[], object_scenes[], page_scenes[], request_scenes[], result_scenes[],
	traffic_scenes[];
extern const struct scripted scripted_kinds[];

/* Defines a scene whose body runs as the library, and which gives the errno that its call states.
 */
#define SCENE(name)                                         \
	static void name##_body(struct step *step);         \
	static void name(struct step *step)                 \
	{                                                   \
		CALL_VOID(step, name##_body(step));         \
		returned(step, step->call->expected_error); \
	}                                                   \
	static void name##_body(struct step *step)

void *map_pages(size_t count);
/* Puts a copy of the backend in its place, until the program ends. */
struct backend *editable_backend(void);

#endif
