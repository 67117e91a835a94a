/* Turns the records of a program's runs into findings, one for each cause. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "cli/exec/exec.h"

/* What all findings of one run have in common. */
struct context {
	json_object *summary;
	const json_object *fault; /* the record of the first that fired, or NULL */
	const char *option;
};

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

static bool agree(const json_object *one, const json_object *other, const char *key)
{
	return !strcmp(json_text(one, key) ?: "", json_text(other, key) ?: "");
}

/* Counts it, if @list or what is listed with its entries has the same cause. */
static bool is_repeated(const json_object *list, const json_object *finding)
{
	json_object *entry;

	for_each_element(entry, list) {
		if (agree(entry, finding, "title") && agree(entry, finding, "site") &&
		    agree(entry, finding, "request")) {
			json_put_number(entry, "count",
					json_number(entry, "count") +
						json_number(finding, "count"));
			return true;
		}
		if (is_repeated(json_get(entry, "also"), finding))
			return true;
	}
	return false;
}

static void put_stack(json_object *finding, const char *key, json_object *stack)
{
	if (stack)
		json_put(json_put(finding, key, json_object_new_object()), "stack",
			 json_object_get(stack));
}

static json_object *new_finding(const struct context *context, const json_object *record)
{
	const char *function = json_text(record, "function") ?: "the program";
	enum finding_kind kind = finding_kind_named(json_text(record, "kind"));
	json_object *finding = json_object_new_object();
	char title[TITLE_BYTES];

	finding_title(title, kind, json_text(record, "text"), function);
	json_put_text(finding, "title", title);
	/* A program that gives up may well leave the cleaning to the kernel. */
	json_put_kind(finding, kind,
		      context->fault || json_flag(record, "after_error") ? REACH_FAULT :
									   REACH_ORDINARY);
	json_put_text(finding, "function", function);
	json_put_text(finding, "site", json_text(record, "site"));
	json_put_text(finding, "detail", json_text(record, "detail"));
	json_put_number(finding, "count", json_number(record, "count") ?: 1);
	json_put_text(finding, "fail", context->option);
	json_put_text(finding, "known", known_defect_of(record, context->fault));
	json_put(finding, "report", json_object_get(json_get(record, "report")));
	json_put_array(finding, "also");
	put_stack(finding, "found", json_get(record, "found"));
	put_stack(finding, "fault", json_get(context->fault, "found"));
	put_stack(finding, "made", json_get(record, "made"));
	put_stack(finding, "released", json_get(record, "released"));
	return finding;
}

/* Under @head, if there is one. Returns the finding, or NULL if it is nothing new. */
static json_object *add_finding(const struct context *context, const json_object *record,
				json_object *head)
{
	json_object *finding = new_finding(context, record), *summary = context->summary;

	if (is_suppressed(finding))
		json_put_number(summary, "suppressed", json_number(summary, "suppressed") + 1);
	else if (!is_repeated(json_get(summary, "findings"), finding))
		return json_append(head && !json_text(finding, "known") ?
					   json_get(head, "also") :
					   json_get(summary, "findings"),
				   finding);
	json_object_put(finding);
	return NULL;
}

static bool is_leak(const json_object *record)
{
	return is_a(record, "finding") && strstr(json_text(record, "kind"), "_LEFT_AT_");
}

/* It opens each device once, and never closes it. */
static bool is_kept_by_librdmacm(const json_object *record)
{
	return json_flag(record, "through_librdmacm") &&
	       !fnmatch("@(context|device list|PD|XRC domain)", json_text(record, "text"),
			FNM_EXTMATCH);
}

/* What depends on the others comes first, since it is the likelier cause. */
static int depth_of(const json_object *leak)
{
	static const char *const outer[] = {
		"PD", "dma-buf", "completion channel", "event channel", "context", "device list"
	};
	int depth = ARRAY_SIZE(outer);

	while (depth && strcmp(json_text(leak, "text"), outer[depth - 1]) != 0)
		depth--;
	return depth;
}

static int compare_leaks(const void *first, const void *second)
{
	const json_object *one = *(json_object *const *)first,
			  *other = *(json_object *const *)second;

	return strcmp(json_text(one, "group"), json_text(other, "group"))	?:
		       depth_of(one) - depth_of(other)				?:
		       strcmp(json_text(one, "text"), json_text(other, "text")) ?:
		       strcmp(json_text(one, "site") ?: "", json_text(other, "site") ?: "");
}

/* The leaks of one exit, or of one close, are one finding. */
static void add_leaks(const struct context *context, const json_object *records)
{
	json_object *leaks = json_object_new_array(), *record, *head = NULL, *previous = NULL,
		    *added;

	for_each_element(record, records)
		if (is_leak(record) && !is_kept_by_librdmacm(record))
			json_append(leaks, json_object_get(record));
	json_object_array_sort(leaks, compare_leaks);
	for_each_element(record, leaks) {
		if (!agree(record, previous, "group"))
			head = NULL;
		added = add_finding(context, record, head);
		if (!head && !json_text(added, "known"))
			head = added;
		previous = record;
	}
	json_object_put(leaks);
}

/* A close() that has turned out to be one of a loop over all numbers. */
static bool is_retracted(const json_object *finding, const json_object *records)
{
	json_object *record;

	if (!json_get(finding, "group"))
		return false;
	for_each_element(record, records)
		if (is_a(record, "retraction") && agree(record, finding, "group"))
			break;
	return record;
}

/* "SUMMARY: ThreadSanitizer: data race x.c:3 in f" gives "data race". The caller frees it. */
static char *subject_of_report(const char *report)
{
	const char *start = strstr(strstr(report, "SUMMARY: ") + strlen("SUMMARY: "), ": ");
	size_t length;

	start = start ? start + strlen(": ") : "report";
	length = strspn(start, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ- ");
	while (start[length] && length && start[length] != ' ')
		length--;
	return length ? strndup(start, length) : strdup("report");
}

/* Where no handler of ours saw it, the fault's place stands for the cause. */
static void add_ending(const struct context *context, const struct ending *ending, bool with_faults)
{
	bool was_killed =
		WIFSIGNALED(ending->status) && with_faults && !ending->board.ended_a_process;
	json_object *record = first_of(ending->records, "crash");
	enum finding_kind kind = FINDING_SIGNAL;
	const char *detail = "a signal ends the program";
	char *name;

	if (!record && !was_killed && !ending->report)
		return;
	if (!record) {
		if (!was_killed) {
			kind = FINDING_ASAN_REPORT;
			detail = "a sanitizer reports an error";
		} else if (ending->timed_out) {
			kind = FINDING_NO_EXIT;
			detail = "the program runs out of time";
		}
		record = json_append_object(ending->records);
		name = was_killed ? text_of("SIG%s", sigabbrev_np(WTERMSIG(ending->status))) :
				    subject_of_report(ending->report);
		json_put_text(record, "text", name);
		json_put_text(record, "function", json_text(context->fault, "function"));
		json_put_text(record, "site", json_text(context->fault, "site"));
		free(name);
	}
	json_put_text(record, "kind", finding_kinds[kind].id);
	json_put_text(record, "detail", detail);
	json_put(record, "report", ending->report ? json_from_path(ending->report) : NULL);
	add_finding(context, record, NULL);
}

static void add_unmodelled(json_object *summary, const json_object *record)
{
	json_object *entry = json_object_new_object();

	json_put_text(entry, "request", json_text(record, "text"));
	json_put_number(entry, "count", 1);
	if (is_repeated(json_get(summary, "unmodelled"), entry))
		json_object_put(entry);
	else
		json_append(json_get(summary, "unmodelled"), entry);
}

void findings_collect(json_object *summary, struct ending *ending, bool with_faults,
		      const char *option)
{
	struct context context = { summary, first_of(ending->records, "fault"), option };
	json_object *record;

	/* Naming takes time, and most runs of a sweep have only their fault to tell. */
	if (WIFSIGNALED(ending->status) || ending->report || first_of(ending->records, "finding") ||
	    first_of(ending->records, "crash"))
		stacks_name(ending->records);
	for_each_element(record, ending->records) {
		if (is_a(record, "finding") && !is_leak(record) &&
		    !is_retracted(record, ending->records))
			add_finding(&context, record, NULL);
		if (is_a(record, "unmodelled"))
			add_unmodelled(summary, record);
	}
	add_leaks(&context, ending->records);
	add_ending(&context, ending, with_faults);
}
