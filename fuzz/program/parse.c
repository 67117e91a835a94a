/* The text form; docs/programs.md describes it. */
#include <ctype.h>
#include <errno.h>

#include "fuzz/program/contract.h"
#include "fuzz/program/scanner.h"
#include "seam/errors.h"

struct parser {
	struct scanner scanner;
	struct program *program;
	struct call call;
	struct word arguments[MAX_ARGUMENTS]; /* as written, for errors */
};

/* The newest variable of that name wins, as after an assignment in C. */
static bool parse_object(struct parser *parser, const struct word *word,
			 const struct argument *argument, uint64_t *value)
{
	const struct program *program = parser->program;
	struct nearest nearest = { .typed = word->text };

	if (word_is(word, "NULL")) {
		*value = NULL_OBJECT;
		return argument->use & (USE_NULLABLE | USE_OPTIONAL) ||
		       scanner_fail(&parser->scanner, word->place, "%s may not be NULL",
				    argument->name);
	}
	for (*value = program->count; (*value)--;) {
		const struct call *maker = &program->calls[*value];

		if ((maker->name[0] | ' ') != (word->text[0] | ' ') || !word_is(word, maker->name))
			continue;
		return maker->op->makes == argument->kind ||
		       scanner_fail(&parser->scanner, word->place,
				    "'%s' is the %s of line %u, but this argument takes a %s",
				    word->text, kinds[maker->op->makes].noun, maker->line,
				    kinds[argument->kind].noun);
	}
	for (size_t index = 0; index < program->count; index++)
		if (program->calls[index].op->makes == argument->kind &&
		    program->calls[index].name[0])
			nearest_offer(&nearest, program->calls[index].name);
	return scanner_unknown(&parser->scanner, word, "variable", &nearest);
}

/* The name from the C header will do too: IBV_ACCESS_LOCAL_WRITE for LOCAL_WRITE, or a direct
 * verb's. */
static bool names_constant(const struct word *word, const char *name)
{
	size_t length = strlen(word->text), tail = strlen(name);

	if (length > tail && (!strncasecmp(word->text, "IBV_", 4) || strcasestr(word->text, "DV_")))
		return word->text[length - tail - 1] == '_' &&
		       !strcasecmp(word->text + length - tail, name);
	return word_is(word, name);
}

static bool parse_term(struct scanner *scanner, const struct word *word,
		       const struct argument *argument, uint64_t *value)
{
	struct nearest nearest = { .typed = word->text };
	const struct constant *found = NULL;

	if (word_is_number(word) || !argument->constants)
		return scanner_number(scanner, word, argument->bits, value);
	for (const struct constant *constant = argument->constants; constant->name; constant++) {
		if (names_constant(word, constant->name) &&
		    (!found || strlen(constant->name) > strlen(found->name)))
			found = constant;
		nearest_offer(&nearest, constant->name);
	}
	if (!found)
		return scanner_unknown(scanner, word,
				       argument->type == ARGUMENT_FLAGS ? "flag" : "value",
				       &nearest);
	*value = found->value;
	return true;
}

static bool parse_value(struct parser *parser, unsigned int index)
{
	const struct argument *argument = &parser->call.op->arguments[index];
	struct word word = parser->arguments[index];
	uint64_t value = 0, term = 0;

	if (argument->type == ARGUMENT_OBJECT) {
		if (!parse_object(parser, &word, argument, &value))
			return false;
		if (value != NULL_OBJECT || !(argument->use & USE_OPTIONAL))
			call_set(&parser->call, index, value);
		return true;
	}
	for (;;) {
		if (!parse_term(&parser->scanner, &word, argument, &term))
			return false;
		value |= term;
		if (argument->type != ARGUMENT_FLAGS || !scanner_accept(&parser->scanner, "|"))
			break;
		if (!scanner_word(&parser->scanner, &word, "a flag"))
			return false;
	}
	call_set(&parser->call, index, value);
	return true;
}

/* @position is where the next argument without a name goes. */
static bool parse_argument(struct parser *parser, unsigned int *position)
{
	struct scanner *scanner = &parser->scanner;
	const struct op *op = parser->call.op;
	struct word name, word;
	int index = (int)*position;

	if (!scanner_word(scanner, &name, "an argument"))
		return false;
	word = name;
	if (scanner_accept(scanner, "=")) {
		struct nearest nearest = { .typed = name.text };

		index = op_argument_index(op, name.text);
		if (index < 0) {
			for_each_argument(i, op)
				nearest_offer(&nearest, op->arguments[i].name);
			return scanner_unknown(scanner, &name, "argument", &nearest);
		}
		if (!scanner_word(scanner, &word, "a value"))
			return false;
	} else if (!op->arguments[index].type) {
		return scanner_fail(scanner, word.place, "too many arguments for %s", op->name);
	}
	if (call_has(&parser->call, index))
		return scanner_fail(scanner, name.place, "%s is given twice",
				    op->arguments[index].name);
	*position = index + 1;
	parser->arguments[index] = word;
	return parse_value(parser, index);
}

static bool parse_arguments(struct parser *parser)
{
	struct scanner *scanner = &parser->scanner;
	const struct op *op = parser->call.op;
	unsigned int position = 0;

	if (!scanner_expect(scanner, "(", "'('"))
		return false;
	while (!scanner_accept(scanner, ")")) {
		if (position && !scanner_expect(scanner, ",", "',' or ')'"))
			return false;
		if (!parse_argument(parser, &position))
			return false;
	}
	for_each_argument(i, op) {
		const struct argument *argument = &op->arguments[i];

		if (argument->type == ARGUMENT_OBJECT && !(argument->use & USE_OPTIONAL) &&
		    !call_has(&parser->call, i))
			return scanner_fail(scanner, scanner->at - 1,
					    "%s needs its argument '%s', a %s", op->name,
					    argument->name, kinds[argument->kind].noun);
	}
	return true;
}

static bool parse_faults(struct scanner *scanner, struct call *call)
{
	do {
		if (call->fault_count == MAX_FAULTS)
			return scanner_fail(scanner, scanner->at,
					    "a call may have at most %d faults", MAX_FAULTS);
		if (!parse_fault(scanner, &call->faults[call->fault_count++]))
			return false;
	} while (scanner_accept(scanner, ","));
	return true;
}

static bool parse_expectation(struct scanner *scanner, struct call *call)
{
	struct nearest nearest;
	struct word word;

	if (!scanner_word(scanner, &word, "a result: ok, fails, any or an errno"))
		return false;
	nearest = (struct nearest){ .typed = word.text };
	for (call->expectation = EXPECT_ANY; call->expectation < EXPECT_ERROR;
	     call->expectation++) {
		if (word_is(&word, expectation_word(call->expectation)))
			return true;
		nearest_offer(&nearest, expectation_word(call->expectation));
	}
	call->expected_error = find_errno(&word, &nearest);
	return call->expected_error || scanner_unknown(scanner, &word, "result", &nearest);
}

static bool parse_own_pause(struct scanner *scanner, const struct word *word, struct call *call)
{
	if (call->pause.nth)
		return scanner_fail(scanner, word->place, "a call may have only one pause");
	if (!op_sharing(call->op))
		return scanner_fail(scanner, word->place,
				    "%s always runs alone, so it cannot pause", call->op->name);
	return parse_pause(scanner, &call->pause);
}

static bool parse_suffixes(struct scanner *scanner, struct call *call)
{
	struct word word;

	scanner_accept(scanner, ";");
	while (!scanner_line_done(scanner)) {
		if (scanner_accept(scanner, "->"))
			return parse_expectation(scanner, call);
		if (!scanner_word(scanner, &word, "'fail', 'pause', '->' or the end of the line"))
			return false;
		if (word_is(&word, "pause")) {
			if (!parse_own_pause(scanner, &word, call))
				return false;
			continue;
		}
		if (!word_is(&word, "fail"))
			return scanner_unknown(
				scanner, &word, "word",
				&(struct nearest){ .best = (*word.text | ' ') == 'p' ? "pause" :
										       "fail" });
		if (!parse_faults(scanner, call))
			return false;
		if (scanner_accept(scanner, ";"))
			break;
	}
	return true;
}

static bool name_call(struct parser *parser, const struct word *variable)
{
	const char *name = variable->text;

	if (!parser->call.op->makes)
		return scanner_fail(&parser->scanner, variable->place,
				    "%s makes no object to assign", parser->call.op->name);
	if (word_is_number(variable) || name[strcspn(name, "./-")] || word_is(variable, "NULL"))
		return scanner_fail(&parser->scanner, variable->place,
				    "'%s' cannot be a variable's name", name);
	if (strlen(name) > MAX_NAME)
		return scanner_fail(&parser->scanner, variable->place,
				    "a variable's name may have at most %d characters", MAX_NAME);
	memcpy(parser->call.name, name, strlen(name) + 1);
	return true;
}

static bool unknown_op(struct scanner *scanner, const struct word *word, bool may_be_keyword)
{
	struct nearest nearest = { .typed = word->text };

	may_be_keyword &= !scanner_accept(scanner, "(");
	for_each_op(op)
		nearest_offer(&nearest, op->name);
	for (enum setting_id id = 0; may_be_keyword && id < SETTING_COUNT; id++)
		nearest_offer(&nearest, setting_table[id].keyword);
	return scanner_unknown(scanner, word, may_be_keyword ? "word" : "call", &nearest);
}

static bool parse_call(struct parser *parser, struct tracker *tracker, const struct word *first,
		       uint8_t thread)
{
	struct scanner *scanner = &parser->scanner;
	bool assigns = scanner_accept(scanner, "=");
	struct word name = *first;
	struct breach breach;

	if (assigns && !scanner_word(scanner, &name, "a call"))
		return false;
	call_init(&parser->call, op_by_name(name.text));
	parser->call.line = scanner->line;
	parser->call.thread = thread;
	if (!parser->call.op)
		return unknown_op(scanner, &name, !assigns);
	if ((assigns && !name_call(parser, first)) || !parse_arguments(parser) ||
	    !parse_suffixes(scanner, &parser->call))
		return false;
	breach = tracker_check(tracker, &parser->call);
	if (breach.rule)
		return scanner_fail(scanner, parser->arguments[breach.argument].place,
				    "'%s' cannot be passed to %s: %s",
				    parser->arguments[breach.argument].text, parser->call.op->name,
				    breach.rule);
	if (!program_insert(parser->program, parser->program->count, &parser->call))
		return scanner_fail(scanner, first->place, "a program may have at most %d calls",
				    MAX_CALLS);
	tracker_apply(tracker, parser->program->count - 1);
	return true;
}

/* "device = ibv_open_device()" assigns to a variable that is named like a keyword. */
static bool starts_settings(const struct scanner *scanner, const struct word *first)
{
	struct scanner ahead = *scanner;
	struct word word;

	if (!is_setting_keyword(first))
		return false;
	return !scanner_accept(&ahead, "=") || !scanner_word(&ahead, &word, "") ||
	       !scanner_accept(&ahead, "(");
}

static bool parse_line(struct parser *parser, struct tracker *tracker)
{
	struct scanner *scanner = &parser->scanner;
	uint8_t thread = 0;
	struct word first;
	bool has_thread;

	if (!scanner_word(scanner, &first, "a call or a setting"))
		return false;
	has_thread = isdigit((unsigned char)first.text[1]) && scanner_accept(scanner, ":");
	if (has_thread &&
	    (!parse_thread(scanner, &first, &thread) || !scanner_word(scanner, &first, "a call")))
		return false;
	if (!starts_settings(scanner, &first)) {
		if (!parse_call(parser, tracker, &first, thread))
			return false;
	} else if (has_thread) {
		return scanner_fail(scanner, first.place, "a setting belongs to no thread");
	} else if (parser->program->count) {
		return scanner_fail(scanner, first.place, "settings come before the first call");
	} else if (!parse_settings(scanner, &first, &parser->program->settings)) {
		return false;
	}
	scanner_accept(scanner, ";");
	return scanner_line_done(scanner) || scanner_unexpected(scanner, "the end of the line");
}

/*
 * A *listing* is a program as a report or a trace shows it: each call has its number, and other
 * lines lie around and between them. If the text holds one, this moves to its first setting.
 */
static bool find_listing(struct scanner *scanner)
{
	struct scanner ahead = *scanner, start = *scanner;
	bool in_header = false, after_prose = false;
	struct word word;

	for (; ahead.at < ahead.end; scanner_next_line(&ahead)) {
		struct scanner line = ahead;
		bool numbered = scanner_margin(&ahead), is_call = scanner_at_call(&ahead);

		if (scanner_line_done(&ahead))
			continue;
		start = in_header ? start : line;
		/* A mail shows the calls without numbers first. */
		if (is_call && (numbered || !after_prose)) {
			*scanner = numbered ? start : *scanner;
			return numbered;
		}
		/* A title may start with "kernel", but has a colon after the next word. */
		in_header = !is_call && scanner_word(&ahead, &word, "") &&
			    is_setting_keyword(&word) && scanner_word(&ahead, &word, "") &&
			    !scanner_accept(&ahead, ":");
		after_prose |= !in_header;
	}
	return false;
}

static bool parse_lines(struct parser *parser, struct tracker *tracker)
{
	struct scanner *scanner = &parser->scanner;
	bool is_listing = find_listing(scanner), in_prose = false;
	unsigned long latest = 0;

	for (; scanner->at < scanner->end; scanner_next_line(scanner)) {
		unsigned long number = scanner_margin(scanner);

		if (scanner_line_done(scanner))
			continue;
		/* The report of each further finding lists the calls again. */
		if (is_listing && number && number <= latest)
			break;
		if (is_listing && number > latest + 1)
			return scanner_fail(
				scanner, scanner->line_start,
				"this listing lacks call %lu; a finding's program.vf has every call",
				latest + 1);
		latest = number ?: latest;
		in_prose =
			is_listing && latest && !number && (in_prose || !scanner_at_call(scanner));
		if (!in_prose && !parse_line(parser, tracker))
			return false;
	}
	return true;
}

bool program_parse(struct program *program, const char *text, size_t size,
		   struct parse_error *error)
{
	static struct tracker tracker;
	struct parser parser = { .program = program };

	program_clear(program);
	if (size > MAX_TEXT_BYTES) {
		*error = (struct parse_error){ .message =
						       "a program's text may have at most 1 MiB" };
		return false;
	}
	tracker_start(&tracker, program);
	scanner_start(&parser.scanner, text, size, error);
	return parse_lines(&parser, &tracker);
}
