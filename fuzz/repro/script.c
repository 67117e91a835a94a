/* A reproducer in Python. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/python/python.h"
#include "fuzz/repro/template.h"
#include "library_features.h"

static bool uses_huge_pages(void)
{
	for (size_t index = 0; index < execution.step_count; index++)
		if (execution.steps[index].facts & FACT(HUGE))
			return true;
	return false;
}

static bool is_called(const struct op *op)
{
	for (size_t index = 0; index < execution.step_count; index++)
		if (execution.program->calls[index].op == op)
			return true;
	return false;
}

static void heading_print(FILE *out, const struct verdict *verdict)
{
	const struct settings *settings = &execution.program->settings;

	if (verdict)
		fprintf(out, "# %s\n# %.*s\n", verdict->finding.title,
			(int)strcspn(verdict->finding.detail, "\r\n"), verdict->finding.detail);
	fputs("#\n# Found with pyverbs " RDMA_CORE_VERSION ", with these settings:\n", out);
	settings_print(out, settings, "#     ");
	fputs("# With no hardware:\n#     verbsfuzz exec --libs instrumented", out);
	exec_options_print(out, settings);
	if (uses_huge_pages() && !settings->given[SETTING_HUGE_PAGES])
		fputs(" --set 'limit huge_pages=8'", out);
	fputs(" python3 repro.py\nimport contextlib\nimport ctypes\nimport mmap\n", out);
	for_each_op(op)
		if (op->imports && is_called(op))
			fputs(op->imports, out);
	fputs(PYTHON_PRELUDE, out);
	fprintf(out,
		"memory = mmap.mmap(-1, %d)\naddress = ctypes.addressof(ctypes.c_char.from_buffer(memory))\n"
		"device = get_device_list()[0].name.decode()\n\n",
		PYTHON_MEMORY_BYTES);
}

static void step_print(FILE *out, size_t index, bool marked)
{
	const struct call *call = &execution.program->calls[index];
	char *name = template_expand(call->op->makes ? "$= = " : "", index),
	     *text = template_expand(call->op->source, index);
	const char *mark = marked ? "  # <- here" : "";
	bool raises = execution.steps[index].status == STATUS_FAILED;

	for (size_t i = 0; i < remembered[index].injected_count; i++) {
		const struct injected *fault = &remembered[index].injected[i];

		fprintf(out,
			"# Call %u of %s() in the next line must fail with %s. Python cannot arrange that.\n",
			fault->nth, fault->function, error_name(fault->error));
	}
	if (*text)
		fprintf(out, "%s%s%s%s\n",
			raises ? "with contextlib.suppress(Exception):\n    " : "",
			raises ? "" : name, text, mark);
	if (call->op->arguments[0].use & USE_ENDS) {
		char template[40];

		free(text);
		snprintf(template, sizeof(template), "del $%s", call->op->arguments[0].name);
		text = template_expand(template, index);
		fprintf(out, "%s%s\n", text, mark);
	}
	free(text);
	free(name);
}

void script_print(FILE *out, const struct verdict *verdict)
{
	heading_print(out, verdict);
	for (size_t index = 0; index < execution.step_count; index++) {
		if (execution.steps[index].status == STATUS_SKIPPED)
			continue;
		if (execution.program->calls[index].op->areas == AREA_PYTHON)
			step_print(out, index, verdict && verdict->finding.call == (int)index);
		else
			fprintf(out, "# Left out, since it is no call of pyverbs: %s\n",
				execution.program->calls[index].op->name);
	}
}
