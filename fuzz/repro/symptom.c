#include "fuzz/repro/symptom.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/repro/template.h"

/* The first row whose pattern matches the title decides. */
static const struct {
	const char *title;
	enum symptom_type type;
	const char *text;
} rows[] = {
	{ "sanitizer: @(null dereference|access to unmapped|arithmetic trap|use after unmap)*",
	  SYMPTOM_CRASH },
	{ "@(assertion: *|heap: double free*)", SYMPTOM_CRASH },
	{ "@(sanitizer: *|heap: free *)", SYMPTOM_SANITIZER },
	{ "@(hang|locks): *", SYMPTOM_HANG },
	{ "heap: leak*", SYMPTOM_GROWTH, "heap_in_use()" },
	{ "descriptors: leak*", SYMPTOM_GROWTH, "open_descriptors()" },
	{ "mappings: leak*", SYMPTOM_GROWTH, "mapped_bytes()" },
	{ "mappings: @(double unmap|unmap at a wrong address)*", SYMPTOM_CONDITION,
	  "stray_unmaps" },
	{ "fork protection: release of*", SYMPTOM_GROWTH, "bytes_kept_from_children()" },
	{ "results: failure without errno*", SYMPTOM_CONDITION, "!SUCCEEDED && errno <= 0" },
	{ "results: result that is no errno*", SYMPTOM_CONDITION, "status < 0 || status > 133" },
	{ "@(results: valid call fails|keys: valid access refused)*", SYMPTOM_CONDITION,
	  "!SUCCEEDED" },
	{ "@(results: invalid call succeeds|keys: access )*", SYMPTOM_CONDITION, "SUCCEEDED" },
	{ "@(kernel objects: *|descriptors: double close*|pinned memory: *)", SYMPTOM_IN_KERNEL },
};

static bool condition(struct symptom *symptom, const char *text)
{
	symptom->type = SYMPTOM_CONDITION;
	snprintf(symptom->text, sizeof(symptom->text), "%s", text);
	return true;
}

static bool is_in_template(struct symptom *symptom, const char *title)
{
	char *text =
		template_expand(execution.program->calls[symptom->call].op->source, symptom->call);
	bool found = false;

	for (char *rest = text, *line; !found && (line = strsep(&rest, "\n"));) {
		char *colon = strstr(line, ": ");

		if (line[0] != '!' || !colon)
			continue;
		*colon = '\0';
		found = strstr(title, line + 1) && condition(symptom, colon + 2);
	}
	free(text);
	return found;
}

static bool is_in_callers_page(struct symptom *symptom, const struct finding *finding)
{
	const struct call *maker =
		finding->made ? &execution.program->calls[finding->made->call] : NULL;
	char *name;

	if (finding->check != CHECK_FORK || !maker ||
	    (maker->op->makes != KIND_MEMORY && maker->op->makes != KIND_BUF) ||
	    strstr(finding->title, "release of"))
		return false;
	name = template_expand("$=", finding->made->call);
	symptom->type = SYMPTOM_CONDITION;
	snprintf(symptom->text, sizeof(symptom->text), "%schild_has(%s + %zu)",
		 strstr(finding->title, "not protected") ? "" : "!", name, finding->offset);
	free(name);
	return true;
}

static bool is_in_result(struct symptom *symptom, const struct finding *finding)
{
	const struct step *step = &execution.steps[symptom->call];

	if (strstr(finding->title, "not the stated result") &&
	    (step->status == STATUS_OK) != (step->call->expectation == EXPECT_OK))
		return condition(symptom, step->status == STATUS_OK ? "SUCCEEDED" : "!SUCCEEDED");
	/* With this variable, EIO from a destroy must not be a failure. */
	if (strstr(finding->title, "cannot be retried") &&
	    settings_get(&execution.program->settings, SETTING_DISASSOC_DESTROY))
		return condition(symptom, "!SUCCEEDED");
	/* Whatever else went wrong in it, the call should have been refused. */
	if (step->reason && step->status != STATUS_FAILED &&
	    (strstr(finding->title, ": wrong ") || strstr(finding->title, "out-of-bounds")))
		return condition(symptom, "SUCCEEDED");
	return false;
}

void symptom_of(struct symptom *symptom, const struct verdict *verdict)
{
	const struct finding *finding = verdict ? &verdict->finding : NULL;
	bool has_call;

	*symptom = (struct symptom){ verdict ? SYMPTOM_UNSEEN : SYMPTOM_NONE, verdict,
				     verdict ? finding->call : -1 };
	if (!verdict)
		return;
	/* The probes of check_keys are not in the file. */
	has_call = symptom->call >= 0 &&
		   strcmp(execution.program->calls[symptom->call].op->name, "check_keys") != 0;
	if (has_call && (is_in_template(symptom, finding->title) ||
			 is_in_callers_page(symptom, finding) || is_in_result(symptom, finding)))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		if (fnmatch(rows[i].title, finding->title, FNM_EXTMATCH) ||
		    (rows[i].type == SYMPTOM_CONDITION && !has_call))
			continue;
		symptom->type = rows[i].type;
		snprintf(symptom->text, sizeof(symptom->text), "%s", rows[i].text ?: "");
		return;
	}
}
