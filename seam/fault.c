#include "seam/fault.h"

#include <errno.h>

#include "seam/frame.h"

static int planned_error(const struct fault_point *point)
{
	struct call_frame *call = current;

	for (unsigned int i = 0; i < call->fault_count; i++) {
		const struct fault *fault = &call->faults[i];

		if (fault->kind != point->kind || point->nth < fault->nth)
			continue;
		if (point->nth > fault->nth && !fault->persistent)
			continue;
		if (!errors_include(point->errors, fault->error ?: point->errors[0])) {
			call->fault_impossible = true;
			continue;
		}
		call->faults_fired |= BIT(i);
		return fault->error ?: point->errors[0];
	}
	return 0;
}

int fault_point(enum fault_kind kind, const int *errors)
{
	unsigned int fired = current->faults_fired;
	struct fault_point point;

	if (!current->faultable)
		return 0;
	point.kind = kind;
	point.nth = ++current->points[kind];
	point.errors = errors ?: fault_errors(kind);
	point.injected = planned_error(&point);
	if (seam.on_fault_point && point.errors[0])
		seam.on_fault_point(&point);
	if (!point.injected)
		return 0;
	if (!seam_note_failure(kind, true)) {
		current->faults_fired = fired;
		current->fault_impossible = true;
		return 0;
	}
	TRACE("fault: %s:%u fails with %s in %s", fault_kind_name(kind), point.nth,
	      error_name(point.injected),
	      stack_culprit(&current->failures->stack) ?: current->name);
	return -point.injected;
}
