#include "fuzz/repro/template.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NAME_BYTES 40
#define ZERO_BASED BIT(5)

static const char *const types[KIND_COUNT] = {
	[KIND_DEVICE_LIST] = "struct ibv_device **",
	[KIND_CONTEXT] = "struct ibv_context *",
	[KIND_PD] = "struct ibv_pd *",
	[KIND_TD] = "struct ibv_td *",
	[KIND_CQ] = "struct ibv_cq *",
	[KIND_QP] = "struct ibv_qp *",
	[KIND_MEMORY] = "char *",
	[KIND_MR] = "struct ibv_mr *",
	[KIND_MW] = "struct ibv_mw *",
	[KIND_DM] = "struct ibv_dm *",
	[KIND_DMAH] = "struct ibv_dmah *",
	[KIND_BUF] = "char *",
	[KIND_DMABUF] = "int ",
	[KIND_UMEM] = "struct mlx5dv_devx_umem *",
	[KIND_CONNECTION] = "struct link ",
	[KIND_MAPPING] = "char *",
	[KIND_GPU] = "int ",
	[KIND_GEM] = "uint32_t ",
	[KIND_AMDGPU] = "amdgpu_device_handle ",
	[KIND_AMDGPU_BO] = "amdgpu_bo_handle ",
	[KIND_RADEON] = "struct radeon_bo_manager *",
	[KIND_RADEON_BO] = "struct radeon_bo *",
	[KIND_GPU_BUFFER] = "struct dmabuf *",
};

bool kind_is_descriptor(enum kind kind)
{
	return kind == KIND_DMABUF || kind == KIND_GPU;
}

static const struct call *call_at(int index)
{
	return &execution.program->calls[index];
}

static uint64_t value_of(int index, const char *name)
{
	int argument = op_argument_index(call_at(index)->op, name);

	if (argument < 0)
		return 0;
	if (!call_has(call_at(index), argument) && call_at(index)->op->arguments[argument].implied)
		return remembered[index].implied[argument];
	return call_value(call_at(index), argument);
}

static bool is_given(int index, const char *name)
{
	int argument = op_argument_index(call_at(index)->op, name);

	return argument >= 0 && call_has(call_at(index), argument) &&
	       (call_at(index)->op->arguments[argument].type != ARGUMENT_OBJECT ||
		call_reference(call_at(index), argument) >= 0);
}

/* The call that made the object @name; -1 if there is none. */
static int maker_of(int index, const char *name)
{
	int argument = op_argument_index(call_at(index)->op, name);

	return !strcmp(name, "=") ? index :
	       argument < 0	  ? -1 :
				    call_reference(call_at(index), argument);
}

/* Never the program's own names, which may mean something else in C. */
static void name_print(FILE *out, int index)
{
	enum kind kind = call_at(index)->op->makes;
	unsigned int ordinal = 1;

	for (int earlier = 0; earlier < index; earlier++)
		ordinal += call_at(earlier)->op->makes == kind &&
			   execution.steps[earlier].status != STATUS_SKIPPED;
	fprintf(out, ordinal > 1 ? "%s%u" : "%s", kinds[kind].prefix, ordinal);
}

static void number_print(FILE *out, uint64_t value)
{
	if (value > -BIT(16))
		fprintf(out, "%" PRId64 "UL", (int64_t)value);
	else
		fprintf(out, value > BIT(24) ? "%#" PRIx64 : "%" PRIu64, value);
}

static void constants_print(FILE *out, const struct argument *argument, uint64_t value,
			    const char *prefix)
{
	const char *separator = "";

	for (const struct constant *constant = argument->constants; constant->name; constant++) {
		if (argument->type == ARGUMENT_CHOICE ? constant->value != value :
							!(constant->value & value))
			continue;
		fprintf(out, "%s%s", separator, *prefix == '=' ? "" : prefix);
		for (const char *at = constant->name; *at; at++)
			fputc(*prefix ? *at : tolower((unsigned char)*at), out);
		separator = " | ";
		value &= ~constant->value;
		if (argument->type == ARGUMENT_CHOICE)
			return;
	}
	/* In a helper's name, an unknown choice does what the first does. */
	if (!*prefix) {
		constants_print(out, argument, argument->constants->value, prefix);
	} else if (value || !*separator) {
		fputs(separator, out);
		number_print(out, value);
	}
}

static void offset_print(FILE *out, int index)
{
	if (!value_of(index, "offset"))
		return;
	fputs(" + ", out);
	number_print(out, value_of(index, "offset"));
}

static void address_print(FILE *out, int index, int memory)
{
	if (memory < 0) {
		fputs("NULL", out);
		return;
	}
	name_print(out, memory);
	offset_print(out, index);
}

/* The latest call before @index that gave the MR or the window of @maker its place. */
static int placer_of(int maker, int index)
{
	while (--index > maker) {
		const char *op = call_at(index)->op->name;

		if (execution.steps[index].status != STATUS_OK)
			continue;
		if (strstr(op, "bind_mw") ?
			    maker_of(index, "mw") == maker :
			    !strcmp(op, "ibv_rereg_mr") && maker_of(index, "mr") == maker &&
				    is_given(index, "mem"))
			return index;
	}
	return maker;
}

static void iova_print(FILE *out, int maker, int index)
{
	int placer = maker < 0 ? -1 : placer_of(maker, index), memory;

	if (placer < 0 || (value_of(placer, "access") & ZERO_BASED && placer != index &&
			   !is_given(placer, "mem"))) {
		fputc('0', out);
		return;
	}
	memory = MAX(maker_of(placer, "mem"), maker_of(placer, "buf"));
	if (is_given(placer, "iova")) {
		number_print(out, value_of(placer, "iova"));
	} else if (memory >= 0) {
		fputs("(uintptr_t)", out);
		address_print(out, placer, memory);
	} else if (maker_of(placer, "mr") >= 0) {
		iova_print(out, maker_of(placer, "mr"), placer);
		offset_print(out, placer);
	} else {
		number_print(out, is_given(placer, "fd") ? value_of(placer, "offset") : 0);
	}
}

static void driver_print(FILE *out, int maker)
{
	while (op_argument_index(call_at(maker)->op, "driver") < 0)
		maker = call_reference(call_at(maker), 0);
	fputs(gpu_driver_name(value_of(maker, "driver") & 0xff), out);
}

static bool has_value(int index, unsigned int argument, const char *text)
{
	char printed[100] = "";
	FILE *out = fmemopen(printed, sizeof(printed) - 1, "w");

	value_print(out, &call_at(index)->op->arguments[argument],
		    call_value(call_at(index), argument));
	fclose(out);
	return !strcmp(printed, text);
}

static bool test_holds(int index, const char *name, char sign, const char *text)
{
	int maker = maker_of(index, name);

	if (sign == ':')
		return !strcmp(call_at(maker)->op->name, text);
	if (sign != '=')
		return is_given(index, name);
	if (maker < 0)
		return has_value(index, op_argument_index(call_at(index)->op, name), text);
	for (; maker >= 0; maker = call_reference(call_at(maker), 0))
		for_each_argument(i, call_at(maker)->op)
			if (call_at(maker)->op->arguments[i].type == ARGUMENT_CHOICE &&
			    has_value(maker, i, text))
				return true;
	return false;
}

static const char *take_name(const char *at, char name[NAME_BYTES])
{
	size_t length = *at == '=';

	while (*at != '=' && (isalnum((unsigned char)at[length]) || at[length] == '_'))
		length++;
	snprintf(name, NAME_BYTES, "%.*s", (int)length, at);
	return at + length;
}

static const char *argument_print(FILE *out, int index, const char *name, const char *at)
{
	int position = op_argument_index(call_at(index)->op, name);
	const struct argument *argument = &call_at(index)->op->arguments[position];
	bool in_python = call_at(index)->op->areas == AREA_PYTHON;
	char prefix[NAME_BYTES];

	assert(position >= 0);
	if (argument->type == ARGUMENT_OBJECT && maker_of(index, name) >= 0) {
		name_print(out, maker_of(index, name));
	} else if (argument->type == ARGUMENT_OBJECT) {
		fputs(in_python ? "None" : kind_is_descriptor(argument->kind) ? "-1" : "NULL", out);
	} else if (*at == '{') {
		at = take_name(at + 1, prefix) + 1;
		constants_print(out, argument, value_of(index, name), prefix);
	} else if (in_python) {
		fprintf(out, "%" PRIu64, value_of(index, name));
	} else {
		number_print(out, value_of(index, name));
	}
	return at;
}

static void other_print(FILE *out, int index)
{
	int other = index - 1;

	while (other >= 0 && (call_at(other)->op->makes != call_at(index)->op->makes ||
			      execution.steps[other].status != STATUS_OK))
		other--;
	name_print(out, other < 0 ? index : other);
}

/* @at is just past the '$'. Returns what follows the placeholder. */
static const char *placeholder_print(FILE *out, int index, const char *at)
{
	char sign = strchr("@#%^~._", *at) ? *at++ : '\0', name[NAME_BYTES];
	int maker;

	at = take_name(at, name);
	maker = maker_of(index, name);
	if (sign == '@') {
		address_print(out, index, maker);
	} else if (sign == '#') {
		number_print(out, maker < 0		   ? 0 :
				  remembered[maker].length ?:
							     value_of(maker, "size"));
	} else if (sign == '%') {
		iova_print(out, maker, index);
	} else if (sign == '^') {
		name_print(out, call_reference(call_at(maker), 0));
	} else if (sign == '~') {
		driver_print(out, maker);
	} else if (sign) {
		fprintf(out, sign == '_' ? "_%s" : "%s_%d", name, index + 1);
	} else if (!strcmp(name, "other")) {
		other_print(out, index);
	} else if (!strcmp(name, "=") || !strcmp(name, "new")) {
		fputs(*name == '=' ? "" : types[call_at(index)->op->makes], out);
		name_print(out, index);
	} else {
		at = argument_print(out, index, name, at);
	}
	return at;
}

/* Goes to the end of the text, or of the branch that it is in. With no @out, it only skips. */
static const char *expand(FILE *out, int index, const char *at)
{
	while (*at && strncmp(at, "$|", 2) != 0 && strncmp(at, "$]", 2) != 0) {
		char name[NAME_BYTES], text[NAME_BYTES] = "", sign;
		bool holds;

		if (*at != '$' || (!out && at[1] != '[')) {
			if (out)
				fputc(*at, out);
			at++;
		} else if (at[1] != '[') {
			at = placeholder_print(out, index, at + 1);
		} else {
			at = take_name(at + 2, name);
			sign = *at;
			at = sign == ' ' ? at : take_name(at + 1, text);
			holds = out && test_holds(index, name, sign, text);
			at = expand(holds ? out : NULL, index, at + 1);
			if (at[1] == '|')
				at = expand(holds ? NULL : out, index, at + 2);
			at += 2;
		}
	}
	return at;
}

char *template_expand(const char *template, size_t index)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		abort();
	expand(out, (int)index, template);
	fclose(out);
	return text;
}
