/* Running a program once for each of its fault points. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/children.h"
#include "cli/exec/exec.h"
#include "cli/files.h"
#include "fuzz/program/scanner.h"

static void show_progress(const json_object *summary, size_t done, size_t total)
{
	bool live = isatty(STDERR_FILENO);
	static double shown;

	if (done < total && seconds_now() - shown < (live ? 0.1 : 10))
		return;
	shown = seconds_now();
	fprintf(stderr, "%s%zu of %zu fault points, %zu finding%s%s", live ? "\r\033[K" : "", done,
		total, json_count(json_get(summary, "findings")),
		plural((long long)json_count(json_get(summary, "findings"))),
		live && done < total ? "" : "\n");
}

void summary_set_untested(json_object *summary, char *why)
{
	if (!json_text(summary, "untested"))
		json_put(summary, "untested", json_from_path(why));
	free(why);
}

bool summary_note_gaps(json_object *summary, const struct ending *ending, bool with_faults)
{
	bool ended_by_signal =
		(WIFSIGNALED(ending->status) && with_faults) || ending->board.ended_a_process;

	if (ending->board.lost)
		summary_set_untested(
			summary,
			text_of("the program could not write in %s: %s; TMPDIR moves that folder",
				scratch_folder(), strerror(ending->board.lost)));
	if (ending->board.unchecked && !ended_by_signal)
		json_put_flag(summary, "checked_for_leaks", false);
	return !ending->board.lost;
}

static json_object *list_points(const struct ending *first)
{
	json_object *points = json_object_new_array(), *record;
	struct parse_error error;
	size_t beyond = 0;

	for_each_element(record, first->records) {
		if (strcmp(json_text(record, "record"), "point") != 0)
			continue;
		if (faults_add(&(struct exec_board){}, json_text(record, "text"), &error))
			json_append_text(points, json_text(record, "text"));
		else
			beyond++;
	}
	if (beyond)
		say("warning: %zu points are left out, because only the first %d of a kind can fail",
		    beyond, MAX_FAULT_NTH);
	return points;
}

void sweep(struct run run, json_object *summary, const struct ending *first)
{
	json_object *points = list_points(first);
	size_t done = 0, missed = 0;
	struct ending ending;

	if (first->timed_out)
		die(EXIT_USAGE, "%s does not end even with no fault; --timeout gives it longer",
		    run.command[0]);
	if (first->status && json_count(points))
		say("warning: %s fails even with no fault", run.command[0]);
	run.board.lists_points = false;
	run.seconds = run.seconds ?: 5 + 10 * first->seconds;
	for (bool sound = true; sound && done < json_count(points); done++) {
		const char *fault = json_object_get_string(json_at(points, done));

		show_progress(summary, done, json_count(points));
		run.board.fault_count = run.board.incident_count = 0;
		faults_add(&run.board, fault, &(struct parse_error){});
		launch(&run, &ending);
		if (interrupted)
			break;
		findings_collect(summary, &ending, true, fault);
		sound = summary_note_gaps(summary, &ending, true);
		missed += !faults_were_met(&ending.board, false);
		ending_free(&ending);
	}
	show_progress(summary, done, done);
	if (!json_count(points))
		summary_set_untested(summary,
				     text_of("%s %s before its first fault point", run.command[0],
					     first->status ? "fails" : "ends"));
	else if (missed && missed == done)
		summary_set_untested(summary, text_of("%s never gets as far as a fault point again",
						      run.command[0]));
	else if (missed)
		say("warning: %zu point%s never failed, because the program did not get so far again",
		    missed, plural((long long)missed));
	json_put_number(summary, "points", (long long)(done - missed));
	json_object_put(points);
}
