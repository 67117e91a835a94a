/* verbsfuzz known */
#include "cli/replay/catalogue.h"
#include "cli/replay/runner.h"

static void print_details(const json_object *known)
{
	putchar('\n');
	print_paragraph("    ", json_text(known, "cause"));
	fputs(json_count(json_get(known, "needs")) ? "\n    needs: " : "", stdout);
	print_joined(json_get(known, "needs"), "\n    needs: ");
	printf("\n    seen in: %s\n    confirmed on: %s\n    title: ", json_text(known, "versions"),
	       json_text(known, "confirmed"));
	print_joined(json_get(known, "titles"), "\n    title: ");
	fputs("\n    rule: ", stdout);
	print_joined(json_get(known, "rules"), "\n    rule: ");
	printf("\n\n%s\n", json_text(known, "program"));
}

static enum exit_status list_known(int count, char **names)
{
	json_object *request = request_named("known"), *reply, *known;
	size_t total;

	json_put_flag(request, "rate", json_wanted || count);
	reply = runner_ask(request);
	total = json_count(json_get(reply, "known"));
	catalogue_select(reply, "known", "known finding", count, names);
	if (json_wanted) {
		print_json(reply);
		json_object_put(reply);
		return EXIT_CLEAN;
	}
	for_each_element(known, json_get(reply, "known")) {
		printf("%s [%s, %s]\n", json_text(known, "name"), json_text(known, "severity"),
		       json_text(known, "state"));
		print_paragraph("    ", json_text(known, "summary"));
		printf("    impact: %s; reach: %s\n", json_text(known, "impact"),
		       json_text(known, "reach"));
		if (json_text(known, "lack"))
			printf("    (%s)\n", json_text(known, "lack"));
		if (count)
			print_details(known);
	}
	if (!count)
		printf("%lld of %zu fire on this build, with rdma-core %s; %lld fixed, %lld not built.\n"
		       "Fuzzing steers past all but the fixed.\n",
		       json_number(reply, "active"), total, json_text(reply, "rdma_core"),
		       json_number(reply, "fixed"), json_number(reply, "not_built"));
	json_object_put(reply);
	return EXIT_CLEAN;
}

const struct subcommand known_command = {
	.name = "known",
	.summary = "list the known findings, and which fire on this build",
	.usage = "[OPTION...] [NAME...]",
	.help = "Runs the reproducer of each known finding, and lists them. For a NAME, also gives\n"
		"its cause, what it needs, its steering rules and its program.\n\n" SANITIZER_HELP,
	.options = (const struct option[]){ SANITIZER_OPTION, {} },
	.run = list_known,
};
