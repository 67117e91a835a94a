/* What this build can do and knows of: ops, settings and known findings. */
#include "fuzz/known/known.h"
#include "fuzz/runner/runner.h"
#include "library_features.h"

static json_object *describe_default(const struct argument *argument)
{
	if (argument->type == ARGUMENT_OBJECT)
		return NULL;
	if (argument->implied)
		return json_object_new_string(argument->implied);
	value_print(capture_begin(), argument, argument->fallback);
	return capture_end();
}

static void describe_argument(json_object *entry, const struct argument *argument)
{
	static const char *const types[] = { [ARGUMENT_NUMBER] = "number",
					     [ARGUMENT_FLAGS] = "flags",
					     [ARGUMENT_CHOICE] = "choice" };
	json_object *values;

	/* Scripts know it by its first name. */
	json_put_text(entry, "name", argument->alias ?: argument->name);
	if (argument->alias)
		json_put_text(entry, "printed_as", argument->name);
	json_put_text(entry, "type",
		      argument->type == ARGUMENT_OBJECT ? kinds[argument->kind].noun :
							  types[argument->type]);
	json_put_flag(entry, "required",
		      argument->type == ARGUMENT_OBJECT && !(argument->use & USE_OPTIONAL));
	json_put(entry, "default", describe_default(argument));
	values = json_put_array(entry, "values");
	for (const struct constant *constant = argument->constants; constant && constant->name;
	     constant++)
		json_append_text(values, constant->name);
	if (argument->use & USE_NULLABLE)
		json_append_text(values, "NULL");
}

static void describe_op(json_object *entry, const struct op *op)
{
	static const char *const conventions[] = {
		[RETURNS_NULL_AND_ERRNO] = "NULL and errno",
		[RETURNS_NULL] = "NULL",
		[RETURNS_ERRNO] = "an errno",
		[RETURNS_FD] = "-1 and errno",
		[RETURNS_MINUS_ONE] = "-1 and errno",
		[RETURNS_STATUS] = "a status",
		[RETURNS_FROM_KERNEL] = "the kernel's errno",
	};
	json_object *names, *arguments;

	json_put_text(entry, "name", op->name);
	json_put_number(entry, "number", op->number);
	json_put_text(entry, "summary", op->summary);
	json_put_flag(entry, "supported", op->run);
	json_put_text(entry, "makes", kinds[op->makes].noun);
	json_put_text(entry, "fails_with", conventions[op->convention]);
	names = json_put_array(entry, "providers");
	for (enum provider_id id = 0; id < PROVIDER_COUNT; id++)
		if (op_suits(op, providers[id]))
			json_append_text(names, providers[id]->name);
	arguments = json_put_array(entry, "arguments");
	for_each_argument(i, op)
		describe_argument(json_append_object(arguments), &op->arguments[i]);
}

static void describe_setting(json_object *entry, enum setting_id id)
{
	const struct setting *setting = &setting_table[id];
	json_object *values;
	char buffer[24];

	json_put_text(entry, "keyword", setting->keyword);
	json_put_text(entry, "name", setting->name);
	json_put_text(entry, "summary", setting->summary);
	json_put_text(entry, "default",
		      setting_is_environment(id) ? NULL :
						   setting_text(id, setting->fallback, buffer));
	values = json_put_array(entry, "values");
	for (const char *const *word = setting->words; word && *word; word++)
		json_append_text(values, *word);
	if (!setting->words)
		json_put_number(entry, "maximum", (long long)setting->maximum);
}

static void describe_build(json_object *reply)
{
	json_object *names = json_put_array(reply, "providers");

	json_put_text(reply, "rdma_core", RDMA_CORE_VERSION);
	for (enum provider_id id = 0; id < PROVIDER_COUNT; id++)
		if (BUILT_PROVIDERS & BIT(id))
			json_append_text(names, providers[id]->name);
}

void serve_ops(json_object *request, json_object *reply)
{
	json_object *ops, *settings;

	(void)request;
	describe_build(reply);
	ops = json_put_array(reply, "ops");
	for_each_op(op)
		describe_op(json_append_object(ops), op);
	settings = json_put_array(reply, "settings");
	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		describe_setting(json_append_object(settings), id);
}

/* The needs that a replay finds come first, and then any that its description states. */
static void describe_replay(json_object *entry, const struct known *known)
{
	struct program *program = execution.program;
	enum reach reach = REACH_COUNT;

	json_put_array(entry, "needs");
	execution.program = known_program(known);
	execution.steer = false;
	known_probed = known;
	if (known->active)
		reach = describe_needs(entry, NULL, known->name);
	known_probed = NULL;
	execution.program = program;
	json_put_text(entry, "replayed_reach", reach_names[reach]);
	if (known->needs)
		json_append_text(json_get(entry, "needs"), known->needs);
}

void serve_known(json_object *request, json_object *reply)
{
	long long fixed = 0, not_built = 0;
	json_object *entries;

	describe_build(reply);
	json_put_number(reply, "active", runner_steer(true));
	entries = json_put_array(reply, "known");
	for_each_known(known) {
		json_object *entry = json_append_object(entries), *list;

		json_put_text(entry, "name", known->name);
		json_put_text(entry, "summary", known->summary);
		json_put_text(entry, "formerly", known->formerly);
		json_put_rating(entry, known->rating);
		if (json_flag(request, "rate"))
			describe_replay(entry, known);
		json_put_flag(entry, "active", known->active);
		json_put_text(entry, "sanitizer", known->sanitizer);
		json_put_flag(entry, "untested", known->untested);
		json_put_text(entry, "state",
			      known->active   ? "active" :
			      known->untested ? "not built" :
						"fixed");
		json_put_text(entry, "lack", known->untested);
		fixed += !known_steers(known);
		not_built += !!known->untested;
		json_put_text(entry, "versions", known->versions);
		json_put_text(entry, "confirmed", known->confirmed);
		json_put_text(entry, "cause", known->cause);
		json_put_text(entry, "program", known->program);
		list = json_put_array(entry, "titles");
		for (size_t i = 0; i < known->title_count; i++)
			json_append_text(list, known->titles[i]);
		list = json_put_array(entry, "rules");
		for (size_t i = 0; i < known->rule_count; i++)
			json_append_text(list, known->rules[i].text);
	}
	json_put_number(reply, "fixed", fixed);
	json_put_number(reply, "not_built", not_built);
}
