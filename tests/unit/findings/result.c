/* What a call returns. These scenes play the op as well as the library. */
#include <infiniband/verbs.h>

#include "tests/unit/findings/scenes.h"

static void valid_fails(struct step *step)
{
	invalid_if(step, !wrong, "it is invalid");
	returned(step, CALL(step, EINVAL));
}

static void invalid_succeeds(struct step *step)
{
	invalid_if(step, true, "it is invalid");
	returned(step, CALL(step, wrong ? 0 : EINVAL));
}

static void negative_errno(struct step *step)
{
	unsure_if(step, true);
	returned(step, CALL(step, wrong ? -EINVAL : EINVAL));
}

static void no_errno(struct step *step)
{
	unsure_if(step, true);
	made(step, CALL(step, (errno = wrong ? 0 : ENOMEM, NULL)));
}

static void other_errno(struct step *step)
{
	returned(step, CALL(step, wrong ? EIO : EBUSY));
}

static void destroy_and_fail(struct step *step)
{
	returned(step, CALL(step, ibv_dealloc_pd(pointer(step, "pd")) ?: wrong * EIO));
}

static void wrong_member(struct step *step)
{
	returned(step, CALL(step, 0));
	verify(!wrong, "member");
}

static void valid_fails_on_machine(struct step *step)
{
	editable_backend()->is_real = true;
	valid_fails(step);
}

static void other_errno_on_machine(struct step *step)
{
	editable_backend()->is_real = true;
	unsure_if(step, true);
	other_errno(step);
}

const struct scene result_scenes[] = {
	{ FINDING_VALID_FAILS, valid_fails, "scene()", "scene" },
	{ FINDING_INVALID_SUCCEEDS, invalid_succeeds, "scene()", "scene" },
	{ FINDING_NOT_AN_ERRNO, negative_errno, "scene()", "scene" },
	{ FINDING_NO_ERRNO, no_errno, CONTEXT "scene_makes(ctx)", "scene_makes" },
	{ FINDING_UNPROMISED_ERRNO, no_errno, "scene_returns_null()", "scene_returns_null" },
	{ FINDING_NOT_AS_STATED, other_errno, "scene() -> EBUSY", "scene" },
	{ FINDING_NO_RETRY, destroy_and_fail, DOMAIN "scene_destroys(pd)", "scene_destroys" },
	{ FINDING_WRONG_RESULT, wrong_member, "scene()", "scene" },
	{ FINDING_FAILS_ON_MACHINE, valid_fails_on_machine, "scene()", "scene" },
	{ FINDING_OTHER_RESULT_ON_MACHINE, other_errno_on_machine, "scene() -> EBUSY", "scene" },
	{},
};
