/*
 * The audit of the library's fork counts, once everything has been released.
 *
 * The library is asked to protect all of the address space, and advises just those pages that it
 * counts as free. Any that it leaves out would be left out again for whatever is mapped there next.
 * No madvise() of an audit reaches the kernel.
 */
#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/state/state.h"

static PROGRAM_STATE bool under_way;
static PROGRAM_STATE uintptr_t advised_until;

bool fork_audit_takes(struct range range)
{
	if (under_way && range.start <= advised_until)
		advised_until = MAX(advised_until, range.start + range.length);
	return under_way;
}

void fork_audit(int (*protect)(struct range range))
{
	const struct range everything = { PAGE_BYTES, BIT(47) - PAGE_BYTES };
	const struct region *region;
	int error;

	if (!pages_fork_is_certain())
		return;
	under_way = true;
	advised_until = everything.start;
	error = protect(everything);
	under_way = false;
	if (error || advised_until >= everything.start + everything.length)
		return;
	region = region_at(advised_until) ?: region_released_at(advised_until);
	finding_assert(
		FINDING(PAGE_MISCOUNTED, .made = region ? &region->made : NULL,
			.released =
				region && region->released.stack.depth ? &region->released : NULL),
		"a page was released more or less often than it was protected, so a new registration there would get no MADV_DONTFORK");
}
