/*
 * Works out a finding's reach. A *need* is something in its program that ordinary use lacks. Each
 * is taken away in turn, the unusual ones first, and stays away if the finding is still there.
 */
#include <stdarg.h>

#include "fuzz/executor/executor.h"

/* No device has a queue of more entries, nor any host more memory. */
#define MOST_ENTRIES BIT(22)
#define MOST_BYTES BIT(40)
#define OLDEST_CURRENT_KERNEL RELEASE(6, 12)
/* How far a fault's point may move when a need goes. */
#define POINT_SHIFT 6

static struct program candidate, best;
static const char *wanted_title, *wanted_known;
static void (*report_need)(const char *need);
static enum reach reach;

static bool still_shows(void)
{
	return program_gives(&candidate, wanted_title, wanted_known);
}

static bool shows_with_point(struct fault *fault, enum fault_kind kind, unsigned int near)
{
	struct fault given = *fault;

	fault->kind = kind;
	for (fault->nth = MAX((int)near - POINT_SHIFT, 1); fault->nth <= near + POINT_SHIFT;
	     fault->nth++)
		if (still_shows())
			return true;
	*fault = given;
	return false;
}

/* On another kernel the library makes other calls, so the same failure has another number. */
static bool shows_with_faults_moved(void)
{
	for (struct call *call = candidate.calls; call < &candidate.calls[candidate.count]; call++)
		for (struct fault *fault = call->faults; fault < &call->faults[call->fault_count];
		     fault++)
			if (shows_with_point(fault,
					     fault->kind == FAULT_WRITE ? FAULT_IOCTL : fault->kind,
					     fault->nth))
				return true;
	return false;
}

/* An absurd argument may be only the fuzzer's way to an error path that a failure also takes. */
static bool shows_with_fault_on(struct call *call)
{
	if (call->fault_count == MAX_FAULTS)
		return false;
	call->faults[call->fault_count++] = (struct fault){};
	for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++)
		if (shows_with_point(&call->faults[call->fault_count - 1], kind, 0))
			return true;
	return false;
}

/* Ends the trial of one need. */
PRINTF_LIKE(3, 4) static void settle(bool shows, enum reach if_needed, const char *format, ...)
{
	va_list arguments;
	char need[120];

	if (shows) {
		program_copy(&best, &candidate);
		return;
	}
	program_copy(&candidate, &best);
	reach = MAX(reach, if_needed);
	va_start(arguments, format);
	vsnprintf(need, sizeof(need), format, arguments);
	va_end(arguments);
	report_need(need);
}

static void try_current_kernel(void)
{
	char buffer[24];

	if (settings_release(&best.settings) < OLDEST_CURRENT_KERNEL) {
		candidate.settings.given[SETTING_KERNEL] = false;
		settle(still_shows() || shows_with_faults_moved(), REACH_UNUSUAL, "Linux %s",
		       setting_text(SETTING_KERNEL, best.settings.value[SETTING_KERNEL], buffer));
	}
	settings_set(&candidate.settings, SETTING_COPY_ON_FORK, true);
	settle(still_shows() || shows_with_faults_moved(), REACH_UNUSUAL,
	       "a kernel that does not report copy-on-fork over netlink");
}

static bool is_absurd(const struct argument *argument, uint64_t value)
{
	bool is_bytes = strstr(argument->name, "length") || strstr(argument->name, "offset") ||
			strstr(argument->name, "size");

	/* A device's address may be any. */
	if (argument->type != ARGUMENT_NUMBER || !strcmp(argument->name, "iova"))
		return false;
	return is_bytes ? value > MIN(MOST_BYTES, argument_mask(argument) / 2) &&
				  value > MOST_ENTRIES :
			  value > MOST_ENTRIES;
}

static void try_sensible_arguments(struct call *call)
{
	for_each_argument(i, call->op) {
		uint64_t value = call->values[i];

		if (!call_has(call, i) || !is_absurd(&call->op->arguments[i], value))
			continue;
		call->given &= ~BIT(i);
		call->expectation = EXPECT_ANY;
		settle(still_shows() || shows_with_fault_on(call), REACH_UNUSUAL, "%s=%#llx in %s",
		       call->op->arguments[i].name, (unsigned long long)value, call->op->name);
	}
}

static void try_no_limits(void)
{
	char buffer[24];

	for (enum setting_id id = SETTING_MAX_OBJECTS; id <= SETTING_HUGE_PAGES; id++) {
		if (settings_get(&best.settings, id) >= setting_table[id].fallback)
			continue;
		candidate.settings.given[id] = false;
		settle(still_shows(), REACH_FAULT, "a limit of %s %s",
		       setting_text(id, best.settings.value[id], buffer), setting_table[id].name);
	}
}

static void try_no_faults(struct call *call)
{
	for (unsigned int i = call->fault_count; i--;) {
		enum fault_kind kind = call->faults[i].kind;

		call->faults[i] = call->faults[--call->fault_count];
		call->expectation = EXPECT_ANY;
		settle(still_shows(), REACH_FAULT, "a failed %s in %s", fault_kind_name(kind),
		       call->op->name);
	}
}

static void try_no_unplugging(size_t index)
{
	static bool marked[MAX_STEPS];

	memset(marked, 0, candidate.count);
	marked[index] = true;
	program_remove(&candidate, marked);
	settle(still_shows(), REACH_FAULT, "a device that goes away");
}

enum reach rate(const char *title, const char *known, void (*take_need)(const char *need))
{
	wanted_title = title;
	wanted_known = known;
	report_need = take_need;
	reach = REACH_ORDINARY;
	program_copy(&best, execution.program);
	program_copy(&candidate, &best);
	if (!still_shows())
		return REACH_COUNT;

	try_current_kernel();
	for (size_t index = 0; index < best.count; index++)
		try_sensible_arguments(&candidate.calls[index]);
	try_no_limits();
	for (size_t index = 0; index < best.count; index++)
		try_no_faults(&candidate.calls[index]);
	for (size_t index = best.count; index--;)
		if (best.calls[index].op->needs & CAP(UNPLUG))
			try_no_unplugging(index);
	return reach;
}
