/* Programs as text that parses back to the same program. */
#include <inttypes.h>
#include <string.h>

#include "fuzz/program/program.h"
#include "seam/errors.h"

static void number_print(FILE *out, uint64_t value)
{
	if (value <= BIT(24) || value > -BIT(16))
		fprintf(out, "%" PRId64, (int64_t)value);
	else
		fprintf(out, "%#" PRIx64, value);
}

void value_print(FILE *out, const struct argument *argument, uint64_t value)
{
	const char *separator = "";

	for (const struct constant *constant = argument->constants; constant && constant->name;
	     constant++) {
		if (argument->type == ARGUMENT_CHOICE && constant->value == value) {
			fputs(constant->name, out);
			return;
		}
		if (argument->type == ARGUMENT_FLAGS && value & constant->value) {
			fprintf(out, "%s%s", separator, constant->name);
			separator = "|";
			value &= ~constant->value;
		}
	}
	if (argument->type != ARGUMENT_FLAGS)
		number_print(out, value);
	else if (value || !*separator)
		fprintf(out, "%s%#" PRIx64, separator, value);
}

/* A generated name counts the objects of its kind: pd, pd2, pd3. */
static void name_print(FILE *out, const struct program *program, size_t index)
{
	const struct call *call = &program->calls[index];
	unsigned int ordinal = 1;

	if (call->name[0]) {
		/* A name that is given again would hide this object from later calls, such as
		 * teardown's. */
		for (size_t later = index + 1; later < program->count; later++) {
			if (!strcasecmp(program->calls[later].name, call->name)) {
				fprintf(out, "%.24s__%zu", call->name, index + 1);
				return;
			}
		}
		fputs(call->name, out);
		return;
	}
	for (size_t earlier = 0; earlier < index; earlier++)
		ordinal += !strcmp(kinds[program->calls[earlier].op->makes].prefix ?: "",
				   kinds[call->op->makes].prefix);
	/* Keep clear of the names in a text. */
	fprintf(out, "%s%s", call->line ? "_" : "", kinds[call->op->makes].prefix);
	if (ordinal > 1)
		fprintf(out, "%u", ordinal);
}

void fault_print(FILE *out, const struct fault *fault)
{
	fprintf(out, "%s:%u%s", fault_kind_name(fault->kind), fault->nth,
		fault->persistent ? "+" : "");
	if (fault->error)
		fprintf(out, "=%s", error_name(fault->error));
}

void pause_print(FILE *out, const struct pause *pause)
{
	fprintf(out, "%s %s:%u", pause->before ? "before" : "after",
		pause_function_name(pause->function), pause->nth);
}

static void arguments_print(FILE *out, const struct program *program, const struct call *call)
{
	const char *separator = "";
	bool positional = true;

	for_each_argument(i, call->op) {
		const struct argument *argument = &call->op->arguments[i];

		positional &= argument->type == ARGUMENT_OBJECT && !(argument->use & USE_OPTIONAL);
		if (!call_has(call, i))
			continue;
		fputs(separator, out);
		separator = ", ";
		if (!positional)
			fprintf(out, "%s=", argument->name);
		if (argument->type != ARGUMENT_OBJECT)
			value_print(out, argument, call->values[i]);
		else if (call->values[i] == NULL_OBJECT)
			fputs("NULL", out);
		else
			name_print(out, program, call->values[i]);
	}
}

const char *expectation_word(enum expectation expectation)
{
	static const char *const words[] = {
		[EXPECT_ANY] = "any", [EXPECT_OK] = "ok", [EXPECT_FAILURE] = "fails"
	};

	return words[expectation];
}

void call_print(FILE *out, const struct program *program, size_t index)
{
	const struct call *call = &program->calls[index];

	if (program_has_threads(program))
		fprintf(out, "T%u: ", call->thread + 1);
	if (call->op->makes) {
		name_print(out, program, index);
		fputs(" = ", out);
	}
	fprintf(out, "%s(", call->op->name);
	arguments_print(out, program, call);
	fputc(')', out);
	for (unsigned int i = 0; i < call->fault_count; i++) {
		fputs(i ? ", " : " fail ", out);
		fault_print(out, &call->faults[i]);
	}
	if (call->pause.nth) {
		fputs(" pause ", out);
		pause_print(out, &call->pause);
	}
	if (call->expectation)
		fprintf(out, " -> %s",
			call->expectation == EXPECT_ERROR ? error_name(call->expected_error) :
							    expectation_word(call->expectation));
}

void settings_print(FILE *out, const struct settings *settings, const char *indent)
{
	for (enum setting_id id = 0; id < SETTING_COUNT; id++) {
		const struct setting *setting = &setting_table[id];
		char buffer[24];

		if (!settings->given[id] && id != SETTING_PROVIDER)
			continue;
		fprintf(out, "%s%s %s%s%s\n", indent, setting->keyword, setting->name ?: "",
			setting->name ? "=" : "",
			setting_text(id, settings_get(settings, id), buffer));
	}
}

void program_print(FILE *out, const struct program *program)
{
	settings_print(out, &program->settings, "");
	for (size_t index = 0; index < program->count; index++) {
		call_print(out, program, index);
		fputc('\n', out);
	}
}
