#include "fuzz/repro/symptom.h"

#include <stdlib.h>
#include <string.h>

#include "fuzz/repro/template.h"

struct row {
	enum symptom_type type;
	const char *text;
};

static const struct row of_kind[FINDING_KIND_COUNT] = {
	[FINDING_NULL_DEREFERENCE] = { SYMPTOM_CRASH },
	[FINDING_UNMAPPED_ACCESS] = { SYMPTOM_CRASH },
	[FINDING_ARITHMETIC_TRAP] = { SYMPTOM_CRASH },
	[FINDING_USE_AFTER_UNMAP] = { SYMPTOM_CRASH },
	[FINDING_DOUBLE_FREE] = { SYMPTOM_CRASH },
	[FINDING_WRONG_FREE] = { SYMPTOM_SANITIZER },
	[FINDING_WRONG_ALLOCATOR] = { SYMPTOM_SANITIZER },
	[FINDING_HEAP_LEAK] = { SYMPTOM_GROWTH, "heap_in_use()" },
	[FINDING_HEAP_ERROR_LEAK] = { SYMPTOM_GROWTH, "heap_in_use()" },
	[FINDING_FD_LEAK] = { SYMPTOM_GROWTH, "open_descriptors()" },
	[FINDING_FD_ERROR_LEAK] = { SYMPTOM_GROWTH, "open_descriptors()" },
	[FINDING_MAPPING_LEAK] = { SYMPTOM_GROWTH, "mapped_bytes()" },
	[FINDING_MAPPING_ERROR_LEAK] = { SYMPTOM_GROWTH, "mapped_bytes()" },
	[FINDING_PROTECTED_RELEASE] = { SYMPTOM_GROWTH, "bytes_kept_from_children()" },
	[FINDING_DOUBLE_UNMAP] = { SYMPTOM_CONDITION, "stray_unmaps" },
	[FINDING_WRONG_UNMAP_ADDRESS] = { SYMPTOM_CONDITION, "stray_unmaps" },
	[FINDING_NO_ERRNO] = { SYMPTOM_CONDITION, "!SUCCEEDED && errno <= 0" },
	[FINDING_NOT_AN_ERRNO] = { SYMPTOM_CONDITION, "status < 0 || status > 133" },
	[FINDING_VALID_FAILS] = { SYMPTOM_CONDITION, "!SUCCEEDED" },
	[FINDING_ACCESS_REFUSED] = { SYMPTOM_CONDITION, "!SUCCEEDED" },
	[FINDING_INVALID_SUCCEEDS] = { SYMPTOM_CONDITION, "SUCCEEDED" },
	[FINDING_DEAD_KEY] = { SYMPTOM_CONDITION, "SUCCEEDED" },
	[FINDING_OTHER_PD] = { SYMPTOM_CONDITION, "SUCCEEDED" },
	[FINDING_OTHER_QP] = { SYMPTOM_CONDITION, "SUCCEEDED" },
	[FINDING_NO_RIGHT] = { SYMPTOM_CONDITION, "SUCCEEDED" },
	[FINDING_OUTSIDE_KEY] = { SYMPTOM_CONDITION, "SUCCEEDED" },
	[FINDING_DOUBLE_CLOSE] = { SYMPTOM_IN_KERNEL },
};

/* For a kind that has no row of its own. */
static const struct row of_check[CHECK_COUNT] = {
	[CHECK_SANITIZER] = { SYMPTOM_SANITIZER },
	[CHECK_ASSERTION] = { SYMPTOM_CRASH },
	[CHECK_HANG] = { SYMPTOM_HANG },
	[CHECK_LOCKS] = { SYMPTOM_HANG },
	[CHECK_KERNEL_OBJECTS] = { SYMPTOM_IN_KERNEL },
	[CHECK_PINNED_MEMORY] = { SYMPTOM_IN_KERNEL },
};

static bool condition(struct symptom *symptom, const char *text)
{
	symptom->type = SYMPTOM_CONDITION;
	snprintf(symptom->text, sizeof(symptom->text), "%s", text);
	return true;
}

static bool is_told_by_op(struct symptom *symptom, const struct finding *finding)
{
	char *text = finding->condition ? template_expand(finding->condition, symptom->call) : NULL;

	if (text)
		condition(symptom, text);
	free(text);
	return finding->condition;
}

static bool is_in_callers_page(struct symptom *symptom, const struct finding *finding)
{
	const struct call *maker =
		finding->made ? &execution.program->calls[finding->made->call] : NULL;
	char *name;

	if (finding->check != CHECK_FORK || !maker ||
	    (maker->op->makes != KIND_MEMORY && maker->op->makes != KIND_BUF) ||
	    finding->kind == FINDING_PROTECTED_RELEASE)
		return false;
	name = template_expand("$=", finding->made->call);
	symptom->type = SYMPTOM_CONDITION;
	snprintf(symptom->text, sizeof(symptom->text), "%schild_has(%s + %zu)",
		 finding->kind == FINDING_PAGE_UNPROTECTED ? "" : "!", name, finding->offset);
	free(name);
	return true;
}

static bool is_in_result(struct symptom *symptom, const struct finding *finding)
{
	const struct step *step = &execution.steps[symptom->call];

	if (finding->kind == FINDING_NOT_AS_STATED &&
	    (step->status == STATUS_OK) != (step->call->expectation == EXPECT_OK))
		return condition(symptom, step->status == STATUS_OK ? "SUCCEEDED" : "!SUCCEEDED");
	/* It would have been accepted, had it said that the device lacks the call. */
	if (finding->kind == FINDING_VALID_FAILS && !step->error)
		return condition(symptom, "!SUCCEEDED && errno != EOPNOTSUPP");
	/* With this variable, EIO from a destroy must not be a failure. */
	if (finding->kind == FINDING_NO_RETRY &&
	    settings_get(&execution.program->settings, SETTING_DISASSOC_DESTROY))
		return condition(symptom, "!SUCCEEDED");
	/* Whatever else went wrong in it, the call should have been refused. */
	if (step->reason && step->status != STATUS_FAILED &&
	    (finding->kind == FINDING_WRONG_RESULT || finding->kind == FINDING_WRONG_BYTES ||
	     finding->kind == FINDING_OUT_OF_BOUNDS))
		return condition(symptom, "SUCCEEDED");
	return false;
}

void symptom_of(struct symptom *symptom, const struct verdict *verdict)
{
	const struct finding *finding = verdict ? &verdict->finding : NULL;
	const struct row *row;
	bool has_call;

	*symptom = (struct symptom){ verdict ? SYMPTOM_UNSEEN : SYMPTOM_NONE, verdict,
				     verdict ? finding->call : -1 };
	if (!verdict)
		return;
	/* Some ops leave only a comment in the file. */
	has_call = symptom->call >= 0 && strspn(template_of(symptom->call), "/") == 0 &&
		   *template_of(symptom->call);
	if (has_call && (is_told_by_op(symptom, finding) || is_in_callers_page(symptom, finding) ||
			 is_in_result(symptom, finding)))
		return;
	row = of_kind[finding->kind].type ? &of_kind[finding->kind] : &of_check[finding->check];
	if (!row->type || (row->type == SYMPTOM_CONDITION && !has_call))
		return;
	symptom->type = row->type;
	snprintf(symptom->text, sizeof(symptom->text), "%s", row->text ?: "");
}
