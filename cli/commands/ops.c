/* verbsfuzz ops */
#include <string.h>

#include "abi/settings.h"
#include "cli/replay/catalogue.h"
#include "cli/replay/runner.h"

#define NAME_COLUMNS 28

static const char *name_of(const json_object *argument)
{
	return json_text(argument, "printed_as") ?: json_text(argument, "name");
}

static bool settings_wanted;

static void take_option(int letter, const char *value)
{
	(void)letter, (void)value;
	settings_wanted = true;
}

static void print_settings(const json_object *settings)
{
	json_object *setting;

	for_each_element(setting, settings) {
		const char *name = json_text(setting, "name");

		printf("%s %s%s", json_text(setting, "keyword"), name ?: "", name ? "=" : "");
		if (json_get(setting, "maximum"))
			printf("0..%lld", json_number(setting, "maximum"));
		print_joined(json_get(setting, "values"), "|");
		printf("\n    %s (default: %s)\n", json_text(setting, "summary"),
		       json_text(setting, "default") ?: "unset");
	}
}

static void print_details(const json_object *op)
{
	json_object *argument;

	for_each_element(argument, json_get(op, "arguments")) {
		printf("    %-16s %s", name_of(argument), json_text(argument, "type"));
		if (json_text(argument, "default"))
			printf("; default: %s", json_text(argument, "default"));
		else if (!json_flag(argument, "required"))
			fputs("; optional", stdout);
		if (json_count(json_get(argument, "values")))
			printf("\n%21s", "");
		print_joined(json_get(argument, "values"), " ");
		putchar('\n');
	}
	if (json_text(op, "makes"))
		printf("    makes: %s\n", json_text(op, "makes"));
	if (json_text(op, "fails_with"))
		printf("    fails with: %s\n", json_text(op, "fails_with"));
}

static void print_op(const json_object *op, const char *version)
{
	const char *separator = "";
	json_object *argument;

	printf("%s(", json_text(op, "name"));
	for_each_element(argument, json_get(op, "arguments")) {
		printf("%s%s%s", separator, name_of(argument),
		       json_flag(argument, "required") ? "" : "=");
		separator = ", ";
	}
	printf(")\n    %s [", json_text(op, "summary"));
	if (json_flag(op, "supported") && json_count(json_get(op, "providers")) == PROVIDER_COUNT)
		fputs("every provider", stdout);
	else if (json_flag(op, "supported"))
		print_joined(json_get(op, "providers"), ", ");
	else
		printf("unsupported: rdma-core %s lacks it", version);
	puts("]");
}

/* The names of the columns are written downwards. */
static void print_table(const json_object *ops)
{
	const char *const *names = setting_table[SETTING_PROVIDER].words;
	size_t longest = 0;
	json_object *op;

	for (enum provider_id id = 0; id < PROVIDER_COUNT; id++)
		longest = MAX(longest, strlen(names[id]));
	puts("\nThe ops that only some providers have:\n");
	for (size_t left = longest; left; left--) {
		printf("%*s", NAME_COLUMNS, "");
		for (enum provider_id id = 0; id < PROVIDER_COUNT; id++)
			printf(" %c", left <= strlen(names[id]) ?
					      names[id][strlen(names[id]) - left] :
					      ' ');
		putchar('\n');
	}
	for_each_element(op, ops) {
		if (json_count(json_get(op, "providers")) == PROVIDER_COUNT)
			continue;
		printf("%-*s", NAME_COLUMNS, json_text(op, "name"));
		for (enum provider_id id = 0; id < PROVIDER_COUNT; id++)
			fputs(catalogue_op_suits(op, id) ? " x" : " .", stdout);
		putchar('\n');
	}
}

static enum exit_status list_ops(int count, char **names)
{
	json_object *reply = runner_ask_for("ops"), *op;

	catalogue_select(reply, "ops", "op", count, names);
	if (json_wanted) {
		print_json(reply);
	} else if (settings_wanted) {
		print_settings(json_get(reply, "settings"));
	} else {
		for_each_element(op, json_get(reply, "ops")) {
			print_op(op, json_text(reply, "rdma_core"));
			if (count)
				print_details(op);
		}
		if (!count)
			print_table(json_get(reply, "ops"));
	}
	json_object_put(reply);
	return EXIT_CLEAN;
}

const struct subcommand ops_command = {
	.name = "ops",
	.summary = "list the calls and settings that a program can use",
	.usage = "[OPTION...] [NAME...]",
	.help = "Lists the ops, and then a table of the providers that have each. For a NAME, it\n"
		"gives the arguments' types, defaults and named values.\n\n"
		"  --settings        list the settings of a program's header instead\n",
	.options = (const struct option[]){ { "settings", no_argument, NULL, 's' }, {} },
	.take_option = take_option,
	.run = list_ops,
};
