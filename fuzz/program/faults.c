/* The text of a fault, and of an errno. */
#include <errno.h>
#include <string.h>

#include "fuzz/program/scanner.h"
#include "seam/errors.h"

int find_errno(const struct word *word, struct nearest *nearest)
{
	if (word_is(word, "ENOTSUP"))
		return ENOTSUP;
	for (int error = 1; error <= MAX_ERROR; error++)
		if (word_is(word, error_name(error)))
			return error;
	for (int error = 1; error <= MAX_ERROR; error++)
		nearest_offer(nearest, error_name(error));
	return 0;
}

static bool parse_fault_error(struct scanner *scanner, struct fault *fault)
{
	const int *errors = fault_errors(fault->kind);
	struct nearest nearest;
	char choices[100] = "";
	struct word word;

	if (!scanner_word(scanner, &word, "an errno"))
		return false;
	nearest = (struct nearest){ .typed = word.text };
	fault->error = find_errno(&word, &nearest);
	if (!fault->error)
		return scanner_unknown(scanner, &word, "errno", &nearest);
	if (errors_include(errors, fault->error))
		return true;
	for (size_t used = 0; *errors; errors++)
		used += snprintf(choices + used, sizeof(choices) - used, "%s%s", used ? ", " : "",
				 error_name(*errors));
	return scanner_fail(scanner, word.place, "%s cannot be made to fail with %s, only with %s",
			    fault_kind_name(fault->kind), error_name(fault->error), choices);
}

bool parse_fault(struct scanner *scanner, struct fault *fault)
{
	struct nearest nearest;
	struct word word;
	uint64_t nth = 1;

	*fault = (struct fault){};
	if (!scanner_word(scanner, &word, "a fault, such as ioctl:1=EIO"))
		return false;
	nearest = (struct nearest){ .typed = word.text };
	while (!word_is(&word, fault_kind_name(fault->kind))) {
		nearest_offer(&nearest, fault_kind_name(fault->kind));
		if (++fault->kind == FAULT_KIND_COUNT)
			return scanner_unknown(scanner, &word, "kind of fault", &nearest);
	}
	if (scanner_accept(scanner, ":") && (!scanner_word(scanner, &word, "a number") ||
					     !scanner_number(scanner, &word, 64, &nth)))
		return false;
	if (nth < 1 || nth > MAX_FAULT_NTH)
		return scanner_fail(scanner, word.place, "fault points are numbered from 1 to %d",
				    MAX_FAULT_NTH);
	fault->nth = nth;
	fault->persistent = scanner_accept(scanner, "+");
	return !scanner_accept(scanner, "=") || parse_fault_error(scanner, fault);
}

bool fault_parse(struct fault *fault, const char *text, struct parse_error *error)
{
	struct scanner scanner;

	scanner_start(&scanner, text, strlen(text), error);
	return parse_fault(&scanner, fault) &&
	       (scanner_line_done(&scanner) || scanner_unexpected(&scanner, "nothing more"));
}
