/* What --fail takes: a fault as in a program, or an incident. */
#include <string.h>

#include "cli/exec/exec.h"
#include "fuzz/program/scanner.h"
#include "seam/errors.h"

static bool parse_status(struct scanner *scanner, struct incident *incident)
{
	static const enum wc_status statuses[] = { WC_LOC_LEN_ERR,    WC_LOC_QP_OP_ERR,
						   WC_LOC_PROT_ERR,   WC_REM_INV_REQ_ERR,
						   WC_REM_ACCESS_ERR, WC_REM_OP_ERR,
						   WC_RETRY_EXC_ERR,  WC_RNR_RETRY_EXC_ERR };
	struct nearest nearest;
	struct word word;

	if (!scanner_word(scanner, &word, "a status, such as RETRY_EXC_ERR"))
		return false;
	nearest = (struct nearest){ .typed = word.text };
	for (size_t i = 0; i < ARRAY_SIZE(statuses); i++) {
		incident->status = statuses[i];
		if (word_is(&word, error_name(MAX_ERRNO + (int)statuses[i])))
			return true;
		nearest_offer(&nearest, error_name(MAX_ERRNO + (int)statuses[i]));
	}
	return scanner_unknown(scanner, &word, "status for a send", &nearest);
}

static bool parse_incident(struct scanner *scanner, struct incident *incident)
{
	struct word word;
	uint64_t nth = 1;

	if (scanner_accept(scanner, ":") && (!scanner_word(scanner, &word, "a number") ||
					     !scanner_number(scanner, &word, 32, &nth)))
		return false;
	if (!nth)
		return scanner_fail(scanner, word.place, "points are numbered from 1");
	incident->nth = nth;
	if (incident->kind == INCIDENT_COMPLETION && scanner_accept(scanner, "=") &&
	    !parse_status(scanner, incident))
		return false;
	return scanner_line_done(scanner) || scanner_unexpected(scanner, "nothing more");
}

bool faults_add(struct exec_board *board, const char *text, struct parse_error *error)
{
	struct fault *fault = &board->faults[board->fault_count];
	struct scanner scanner;
	struct nearest nearest;
	struct word word;

	scanner_start(&scanner, text, strlen(text), error);
	if (!scanner_word(&scanner, &word, "a fault, such as ioctl:1=EIO"))
		return false;
	nearest = (struct nearest){ .typed = word.text };
	for (enum incident_kind kind = 0; kind < INCIDENT_KIND_COUNT; kind++) {
		if (word_is(&word, incident_name(kind))) {
			board->incidents[board->incident_count] = (struct incident){ kind };
			return parse_incident(&scanner, &board->incidents[board->incident_count++]);
		}
		nearest_offer(&nearest, incident_name(kind));
	}
	for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
		nearest_offer(&nearest, fault_kind_name(kind));
		if (!word_is(&word, fault_kind_name(kind)))
			continue;
		if (kind == FAULT_ALLOC || kind == FAULT_MADVISE || kind == FAULT_SHM)
			return scanner_fail(
				&scanner, word.place,
				"only calls on a device fail here: open, ioctl, write, mmap and dup");
		board->fault_count++;
		return fault_parse(fault, text, error);
	}
	return scanner_unknown(&scanner, &word, "kind of fault", &nearest);
}

static bool was_met(const char *kind, unsigned int nth, unsigned int points, bool aloud)
{
	if (points < nth && aloud)
		say("the fault %s:%u never fired: the program has no such point", kind, nth);
	return points >= nth;
}

bool faults_were_met(const struct exec_board *board, bool aloud)
{
	bool all = true;

	for (const struct fault *fault = board->faults; fault < board->faults + board->fault_count;
	     fault++)
		all &= was_met(fault_kind_name(fault->kind), fault->nth, board->points[fault->kind],
			       aloud);
	for (const struct incident *incident = board->incidents;
	     incident < board->incidents + board->incident_count; incident++)
		all &= was_met(incident_name(incident->kind), incident->nth,
			       board->incident_points[incident->kind], aloud);
	return all;
}
