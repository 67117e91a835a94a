/* Turns the records of a program's runs into findings, one for each cause. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "cli/exec/exec.h"

static const struct {
	const char *key, *label;
} places[] = { { "found", "found" },
	       { "fault", "fault injected" },
	       { "made", "made" },
	       { "released", "released" } };

static bool is_a(const json_object *record, const char *kind)
{
	return !strcmp(json_text(record, "record"), kind);
}

static json_object *first_of(const json_object *records, const char *kind)
{
	json_object *record;

	for_each_element(record, records)
		if (is_a(record, kind))
			break;
	return record;
}

/* Counts it, if @list has an entry of the same cause. */
static bool is_repeated(const json_object *list, const char *key, const char *text,
			const char *site)
{
	json_object *entry;

	for_each_element(entry, list) {
		if (!strcmp(json_text(entry, key), text) &&
		    !strcmp(json_text(entry, "site") ?: "", site ?: "")) {
			json_put_number(entry, "count", json_number(entry, "count") + 1);
			return true;
		}
	}
	return false;
}

static void add_finding(json_object *summary, const json_object *record, const json_object *fault,
			const char *option)
{
	const char *function = json_text(record, "function") ?: "the program";
	enum finding_kind kind = finding_kind_named(json_text(record, "kind"));
	json_object *finding = json_object_new_object();
	char title[TITLE_BYTES];

	finding_title(title, kind, json_text(record, "text"), function);
	json_put_text(finding, "title", title);
	json_put_kind(finding, kind, fault ? REACH_FAULT : REACH_ORDINARY);
	json_put_text(finding, "function", function);
	json_put_text(finding, "site", json_text(record, "site"));
	json_put_text(finding, "detail", json_text(record, "detail"));
	json_put_number(finding, "count", 1);
	json_put_text(finding, "fail", option);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		json_object *stack = strcmp(places[i].key, "fault") ?
					     json_get(record, places[i].key) :
					     json_get(fault, "found");

		if (stack)
			json_put(json_put(finding, places[i].key, json_object_new_object()),
				 "stack", json_object_get(stack));
	}
	if (is_suppressed(finding))
		json_put_number(summary, "suppressed", json_number(summary, "suppressed") + 1);
	else if (!is_repeated(json_get(summary, "findings"), "title", title,
			      json_text(record, "site")))
		json_append(json_get(summary, "findings"), json_object_get(finding));
	json_object_put(finding);
}

/* Where no handler of ours saw it, the fault's place stands for the cause. */
static void add_ending(json_object *summary, const struct outcome *outcome,
		       const json_object *fault, const char *option)
{
	json_object *crash = first_of(outcome->records, "crash"), *record = crash;
	char *name;

	if (!crash && !WIFSIGNALED(outcome->status))
		return;
	if (!crash) {
		record = json_append_object(outcome->records);
		name = text_of("SIG%s", sigabbrev_np(WTERMSIG(outcome->status)));
		json_put_text(record, "text", name);
		json_put_text(record, "function", json_text(fault, "function"));
		json_put_text(record, "site", json_text(fault, "site"));
		free(name);
	}
	json_put_text(
		record, "kind",
		finding_kinds[outcome->timed_out && !crash ? FINDING_NO_EXIT : FINDING_SIGNAL].id);
	json_put_text(record, "detail",
		      outcome->timed_out && !crash ? "the program runs out of time" :
						     "a signal ends the program");
	add_finding(summary, record, fault, option);
}

void findings_collect(json_object *summary, struct outcome *outcome, bool with_faults,
		      const char *option)
{
	json_object *unmodelled = json_get(summary, "unmodelled"), *record, *fault;

	/* Naming takes time, and most runs of a sweep have only their fault to tell. */
	if (WIFSIGNALED(outcome->status) || first_of(outcome->records, "finding") ||
	    first_of(outcome->records, "crash"))
		stacks_name(outcome->records);
	fault = first_of(outcome->records, "fault");
	for_each_element(record, outcome->records) {
		if (is_a(record, "finding"))
			add_finding(summary, record, fault, option);
		if (is_a(record, "unmodelled") &&
		    !is_repeated(unmodelled, "request", json_text(record, "text"), NULL)) {
			json_object *entry = json_append_object(unmodelled);

			json_put_text(entry, "request", json_text(record, "text"));
			json_put_number(entry, "count", 1);
		}
	}
	if (with_faults)
		add_ending(summary, outcome, fault, option);
}

static void print_finding(FILE *out, const json_object *finding)
{
	json_object *frame;

	print_plain(out, json_text(finding, "title"));
	fprintf(out, " [%s]\n  %s", json_text(finding, "severity"), json_text(finding, "detail"));
	if (json_number(finding, "count") > 1)
		fprintf(out, "; seen %lld times", json_number(finding, "count"));
	fputs("\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		if (json_get(finding, places[i].key))
			fprintf(out, "  %s\n", places[i].label);
		for_each_element(frame, json_get(json_get(finding, places[i].key), "stack")) {
			fputs("      ", out);
			print_plain(out, json_object_get_string(frame));
			fputc('\n', out);
		}
	}
	if (json_text(finding, "fail"))
		fprintf(out, "  replay with: --fail %s\n", json_text(finding, "fail"));
	fputc('\n', out);
}

void findings_print(FILE *out, const json_object *summary)
{
	json_object *entry;

	for_each_element(entry, json_get(summary, "findings"))
		print_finding(out, entry);
	if (json_count(json_get(summary, "unmodelled")))
		fputs("The fake kernel has no model for, and refused:\n", out);
	for_each_element(entry, json_get(summary, "unmodelled"))
		fprintf(out, "  %4lld  %s\n", json_number(entry, "count"),
			json_text(entry, "request"));
}
