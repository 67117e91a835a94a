/* The parts of a reproducer, in their order. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "fuzz/repro/symptom.h"
#include "fuzz/repro/template.h"
#include "fuzz/repro/threads.h"
#include "library_features.h"

/* In 100 rounds. The allocator's caches move the figure by less. */
#define MIN_LEAKED_BYTES 800

static struct symptom symptom;

/* No text of the finding's may end a comment or a string. */
static void safe_print(FILE *out, const char *text)
{
	for (; *text; text++)
		fputc(!isprint((unsigned char)*text) || strchr("\"\\?", *text) ||
				      (*text == '*' && text[1] == '/') ||
				      (*text == '/' && text[1] == '*') ?
			      '_' :
			      *text,
		      out);
}

static void statement_print(FILE *out, const char *before, const char *text, const char *after)
{
	fprintf(out, "\t%s", before);
	for (; *text; text++)
		fputs(*text == '\n' ? "\n\t" : (char[]){ *text, '\0' }, out);
	fprintf(out, "%s\n", after);
}

static void faults_print(FILE *out, const struct remembered *step)
{
	for (size_t i = 0; i < step->injected_count; i++)
		fprintf(out, "\tinject(%s_fault, %u, %s, %s);\n", step->injected[i].function,
			step->injected[i].nth,
			step->injected[i].persistent ? "FROM_THEN_ON" : "ONCE",
			error_name(step->injected[i].error));
}

static void condition_print(FILE *out, const char *succeeded, const char *failed)
{
	const char *word = strstr(symptom.text, "SUCCEEDED");
	bool negated = word && word > symptom.text && word[-1] == '!';

	if (word)
		fprintf(out, "\tBUG_IF(%s%s, \"", negated ? failed : succeeded,
			word + strlen("SUCCEEDED"));
	else
		fprintf(out, "\tBUG_IF(%s, \"", symptom.text);
	safe_print(out, symptom.verdict->finding.title);
	fputs("\");\n", out);
}

static void call_print_in_c(FILE *out, size_t index, const char *expression)
{
	const struct step *step = &execution.steps[index];
	const struct op *op = execution.program->calls[index].op;
	bool assigns = op->makes && !strstr(template_of(index), "$new"),
	     is_fd = assigns && kind_is_descriptor(op->makes);
	bool marked = (int)index == symptom.call,
	     checked = marked && symptom.type == SYMPTOM_CONDITION;
	bool has_status = !assigns && op->convention != RETURNS_NOTHING,
	     is_cleanup = index >= execution.step_count;
	char *declaration = template_expand(assigns		      ? "$new = " :
					    has_status && !is_cleanup ? "status = " :
									"",
					    index);
	char *succeeded = template_expand(is_fd ? "$= >= 0" : assigns ? "$=" : "!status", index);
	char *failed = template_expand(is_fd ? "$= < 0" : assigns ? "!$=" : "status", index);

	faults_print(out, &remembered[index]);
	if (!is_cleanup)
		pause_print_in_c(out, index);
	if (checked && strstr(symptom.text, "errno"))
		fputs("\terrno = 0;\n", out);
	if (is_cleanup)
		statement_print(out, "", expression, ";");
	else
		statement_print(out, declaration, expression, marked ? "; /* <- here */" : ";");
	if (remembered[index].injected_count)
		fputs("\tstop_injecting();\n", out);
	if (checked)
		condition_print(out, succeeded, failed);
	if (is_cleanup || !(assigns || has_status))
		;
	else if (step->status != STATUS_UNFINISHED && (!marked || symptom.type == SYMPTOM_GROWTH))
		fprintf(out, "\tNEED(%s);\n", step->status == STATUS_OK ? succeeded : failed);
	else if (!checked || !strstr(symptom.text, "SUCCEEDED"))
		fprintf(out, "\t(void)%.*s;\n", (int)strcspn(succeeded + !assigns, " "),
			succeeded + !assigns);
	free(failed);
	free(succeeded);
	free(declaration);
}

/* Cuts the next line, with those that continue it, off @rest. */
static char *take_line(char **rest)
{
	char *line = *rest, *end = line ? strchr(line, '\n') : NULL;

	while (end && end[1] == '\t')
		end = strchr(end + 1, '\n');
	if (end)
		*end++ = '\0';
	*rest = end;
	return line;
}

static void said_print(FILE *out, size_t index, bool after)
{
	for (const struct said *said = transcripts[index].said; said; said = said->next) {
		char *text = said->name || said->after != after ?
				     NULL :
				     template_expand(said->text, index);

		if (text)
			statement_print(out, "", text, "");
		free(text);
	}
}

static void step_print(FILE *out, size_t index)
{
	char *text = template_expand(template_of(index), index), *rest = text;
	bool has_mark = text[0] == '>' || strstr(text, "\n>"), called = false;
	bool goes_on = execution.steps[index].status == STATUS_OK &&
		       ((int)index != symptom.call || symptom.type == SYMPTOM_GROWTH);

	said_print(out, index, false);
	for (char *line; *text && (line = take_line(&rest));) {
		if (line[0] == '>' || (!has_mark && line == text && line[0] != '/')) {
			call_print_in_c(out, index, line + has_mark);
			called = true;
		} else if (!called || goes_on) {
			statement_print(out, "", line, "");
		}
	}
	said_print(out, index, true);
	fputc('\n', out);
	free(text);
}

static bool is_released(size_t made)
{
	for (size_t index = made + 1; index < execution.step_count; index++) {
		const struct call *call = execution.steps[index].call;

		for_each_argument(i, call->op)
			if (call_reference(call, i) == (int)made &&
			    call->op->arguments[i].use & (USE_ENDS | USE_UNIMPORTS) &&
			    execution.steps[index].status != STATUS_FAILED &&
			    execution.steps[index].status != STATUS_SKIPPED)
				return true;
	}
	return false;
}

/* The run ended at the finding, so its own teardown never came. */
static void cleanup_print(FILE *out)
{
	struct program *program = execution.program;
	size_t index = execution.step_count;

	for (size_t made = index; made-- && index < MAX_STEPS;) {
		enum kind kind = program->calls[made].op->makes;

		if (!kind_destroyer(kind) || execution.steps[made].status != STATUS_OK ||
		    is_released(made))
			continue;
		/* Closing a GPU would drop a handle that was left behind, and hide it. */
		if (kind == KIND_GPU && symptom.type == SYMPTOM_IN_KERNEL)
			continue;
		call_init(&program->calls[index], kind_destroyer(kind));
		call_set(&program->calls[index], 0, made);
		execution.steps[index] = (struct step){ &program->calls[index] };
		remembered[index] = (struct remembered){};
		transcripts[index] = (struct transcript){};
		step_print(out, index);
	}
}

/* Frees @steps. */
static void function_print(FILE *out, const char *name, char *steps)
{
	for (size_t end = strlen(steps); end > 1 && steps[end - 2] == '\n'; end--)
		steps[end - 1] = '\0';
	fprintf(out, "static void %s(void)\n{\n%s%s}\n\n", name,
		strstr(steps, "status = ") ? "\tint status;\n\n" : "", steps);
	free(steps);
}

static void thread_function_print(FILE *functions, size_t index)
{
	char *name = text_of("call_%zu", index + 1), *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	step_print(out, index);
	fclose(out);
	function_print(functions, name, text);
	free(name);
}

/* Those of run(). What comes before that goes to @functions. */
static char *steps_text(FILE *functions)
{
	bool whole = symptom.type == SYMPTOM_GROWTH || symptom.type == SYMPTOM_IN_KERNEL ||
		     symptom.type == SYMPTOM_HANG || symptom.call < 0;
	size_t size, end = whole ? execution.step_count : (size_t)symptom.call + 1;
	char *text;
	FILE *out = open_memstream(&text, &size);

	if (threads_plan(symptom.verdict)) {
		end = MAX(end, MIN(execution.step_count, execution.own_calls));
		shared_variables_print(functions, end);
	}
	for (size_t index = 0; index < end; index++) {
		if (needs_thread(index)) {
			thread_function_print(functions, index);
			start_print(out, index);
		} else if (execution.steps[index].status != STATUS_SKIPPED) {
			step_print(out, index);
		}
		turns_print_in_c(out, index, index + 1 == end);
	}
	if (whole && symptom.verdict && symptom.verdict->finding.fatal)
		cleanup_print(out);
	if (symptom.type == SYMPTOM_GROWTH && symptom.verdict &&
	    symptom.verdict->finding.check == CHECK_HEAP && strstr((fflush(out), text), "ibv_"))
		fputs("\tforget_devices();\n", out);
	fclose(out);
	return text;
}

static void main_print(FILE *out, bool opens_cm_devices)
{
	const struct settings *settings = &execution.program->settings;
	char buffer[24];

	fputs("int main(void)\n{\n", out);
	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		if (settings->given[id] && setting_is_environment(id))
			fprintf(out, "\tsetenv(\"%s\", \"%s\", 1);\n", setting_table[id].name,
				setting_text(id, settings->value[id], buffer));
	if (symptom.type == SYMPTOM_HANG)
		fputs("\twatch_for_hang();\n", out);
	if (symptom.type != SYMPTOM_GROWTH) {
		fputs("\trun();\n", out);
	} else {
		if (opens_cm_devices)
			fputs("\tNEED(!open_cm_devices()); /* librdmacm keeps them open for good */\n\n",
			      out);
		if (symptom.verdict->finding.check == CHECK_HEAP)
			fprintf(out,
				"\trun();\n\trun(); /* by now the libraries have made what they keep for good */\n\n"
				"\tlong before = %s;\n\n\tfor (int round = 0; round < 100; round++)\n\t\trun();\n"
				"\tBUG_IF(%s - before >= %d, \"",
				symptom.text, symptom.text, MIN_LEAKED_BYTES);
		else
			fprintf(out, "\tlong before = %s;\n\n\trun();\n\tBUG_IF(%s > before, \"",
				symptom.text, symptom.text);
		safe_print(out, symptom.verdict->finding.title);
		fputs("\");\n", out);
	}
	fputs("\treturn 0;\n}\n", out);
}

static void needs_print(FILE *out, const char *code)
{
	const struct settings *settings = &execution.program->settings;
	char buffer[24];

	if (strstr(code, "ibv_") || strstr(code, "open_cm_devices"))
		fprintf(out,
			" * Needs:  a device that %s runs; found with rdma-core " RDMA_CORE_VERSION
			"\n",
			setting_text(SETTING_PROVIDER, settings_get(settings, SETTING_PROVIDER),
				     buffer));
	for (enum gpu_driver driver = GPU_AMDGPU; driver < GPU_OTHER; driver++) {
		char *first = text_of("find_gpu(\"%s\", 0", gpu_driver_name(driver)),
		     *second = text_of("find_gpu(\"%s\", 1", gpu_driver_name(driver));

		if (strstr(code, first) || strstr(code, second))
			fprintf(out, " * Needs:  %s that the %s driver runs\n",
				strstr(code, second) ? "two GPUs" : "a GPU",
				gpu_driver_name(driver));
		free(second);
		free(first);
	}
	for (enum setting_id id = SETTING_PROVIDER + 1; id < SETTING_COUNT; id++) {
		const struct setting *setting = &setting_table[id];

		if (settings->given[id])
			fprintf(out, " * %s %s %s%s%s (%s)\n",
				setting_is_environment(id) ? "Sets:  " : "Needs: ",
				setting->keyword, setting->name ?: "", setting->name ? "=" : "",
				setting_text(id, settings->value[id], buffer), setting->summary);
	}
	if (strstr(code, "HUGE"))
		fputs(" * Needs:  free huge pages\n", out);
	if (!settings_get(settings, SETTING_COPY_ON_FORK) &&
	    (strstr(code, "FORK_SAFE") || strstr(code, "ibv_fork_init")))
		fputs(" * Needs:  a kernel without copy-on-fork, or libibverbs built without libnl\n",
		      out);
}

void exec_options_print(FILE *out, const struct settings *settings)
{
	char buffer[24];

	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		if (settings->given[id])
			fprintf(out, " --set '%s %s%s%s'", setting_table[id].keyword,
				setting_table[id].name ?: "", setting_table[id].name ? "=" : "",
				setting_text(id, settings->value[id], buffer));
}

static void exec_line_print(FILE *out, const char *code)
{
	const struct settings *settings = &execution.program->settings;

	fputs(" * With no hardware:\n *         verbsfuzz exec --libs instrumented", out);
	exec_options_print(out, settings);
	if (strstr(code, "HUGE") && !settings->given[SETTING_HUGE_PAGES])
		fputs(" --set 'limit huge_pages=8'", out);
	fputs(symptom.type == SYMPTOM_IN_KERNEL ? " ./a.out\n" : " --error-exitcode 0 ./a.out\n",
	      out);
}

static void heading_print(FILE *out, const char *code)
{
	static const char *const shows[] = {
		[SYMPTOM_NONE] = "nothing: the program gives no finding",
		[SYMPTOM_UNSEEN] =
			"nothing by itself; the calls are the same, but only `verbsfuzz run` can tell",
		[SYMPTOM_CRASH] = "a crash",
		[SYMPTOM_SANITIZER] = "a sanitizer's report, if the libraries were built with it",
		[SYMPTOM_HANG] = "\"BUG: ...\" after 5 seconds, and exits with 1",
		[SYMPTOM_CONDITION] = "\"BUG: ...\", and exits with 1",
		[SYMPTOM_GROWTH] = "\"BUG: ...\", and exits with 1",
		[SYMPTOM_IN_KERNEL] =
			"nothing by itself, but `verbsfuzz exec` reports what the kernel is left with",
	};

	fputs("/*\n * ", out);
	safe_print(out, symptom.verdict ? symptom.verdict->finding.title :
					  "A program of verbsfuzz, in C.");
	if (symptom.verdict) {
		fputs("\n * ", out);
		safe_print(out, symptom.verdict->finding.detail);
	}
	fputs("\n *\n", out);
	needs_print(out, code);
	fputs(" * Build:  cc repro.c", out);
	build_line_print(out, code);
	fprintf(out, "\n * Shows:  %s%s\n", shows[symptom.type],
		symptom.type == SYMPTOM_CONDITION &&
				symptom.verdict->finding.check == CHECK_SANITIZER ?
			"; or a crash" :
			"");
	exec_line_print(out, code);
	fputs(" */\n", out);
}

void repro_print(FILE *out, const struct verdict *verdict)
{
	char *body, *code;
	FILE *stream;
	size_t size;

	symptom_of(&symptom, verdict);
	stream = open_memstream(&body, &size);
	function_print(stream, "run", steps_text(stream));
	fflush(stream);
	main_print(stream, strstr(body, "NEED(!open_cm_devices())"));
	fclose(stream);

	stream = open_memstream(&code, &size);
	helpers_print(stream, body);
	fclose(stream);
	heading_print(out, code);
	fputs(code, out);
	free(code);
	free(body);
	template_has_threads = false;
}
