/*
 * The state of each page in a region: how many registrations pin it, and whether it is kept from
 * a child process. The pinned-memory and fork-protection checks compare the two.
 *
 * An unplugged device has let go of its pages, whatever the library has yet to destroy.
 */
#include <errno.h>

#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/state/pool.h"

/* A pin of memory that is in no region: a small heap block. */
struct loose_pin {
	const struct kernel_object *object;
	struct range range;
	unsigned int device;
	struct loose_pin *next;
};

static PROGRAM_STATE struct loose_pin *loose_pins;
static PROGRAM_STATE struct region *dirty_regions;
static PROGRAM_STATE bool fork_excused, pins_excused, release_failed;

typedef void page_function(struct page_state *page, int argument);

static void for_each_page(struct range range, page_function *function, int argument)
{
	uintptr_t first = align_down(range.start, PAGE_BYTES), end;
	struct region *region;

	if (__builtin_add_overflow(range.start, range.length, &end))
		return;
	for_each_region(region, first, end) {
		uintptr_t stop = MIN(end, region->start + region->length);

		for (uintptr_t at = MAX(first, region->start); at < stop; at += PAGE_BYTES)
			function(&region->pages[(at - region->start) / PAGE_BYTES], argument);
		region->touched = true;
		if (!region->dirty) {
			region->dirty = true;
			region->next_dirty = dirty_regions;
			dirty_regions = region;
		}
	}
}

static void count_pin(struct page_state *page, int change)
{
	if (change > 0)
		page->devices = (page->pins ? page->devices : 0) | BIT(current->device);
	page->pins += change;
}

static bool is_reachable(const struct page_state *page)
{
	return page->pins && !(page->devices & removed_devices());
}

void pages_pin(const struct kernel_object *object)
{
	for (unsigned int i = 0; i < object->pin_count; i++) {
		struct loose_pin *pin;

		for_each_page(object->pins[i], count_pin, 1);
		if (region_at(object->pins[i].start))
			continue;
		pin = POOL_NEW(struct loose_pin);
		*pin = (struct loose_pin){ object, object->pins[i], current->device, loose_pins };
		loose_pins = pin;
	}
}

void pages_unpin(const struct kernel_object *object)
{
	for (unsigned int i = 0; i < object->pin_count; i++)
		for_each_page(object->pins[i], count_pin, -1);
	for (struct loose_pin **link = &loose_pins; *link;) {
		if ((*link)->object == object)
			*link = (*link)->next;
		else
			link = &(*link)->next;
	}
}

static void count_lingering(struct page_state *page, int change)
{
	page->lingering += change;
}

void pages_linger(const struct kernel_object *object, int change)
{
	for (unsigned int i = 0; i < object->pin_count; i++)
		for_each_page(object->pins[i], count_lingering, change);
}

static void set_protected(struct page_state *page, int protect)
{
	page->protected = protect && !page->unmapped;
	page->unsure = false;
}

static void set_unsure(struct page_state *page, int unused)
{
	(void)unused;
	page->unsure = true;
}

void pages_advise(struct range range, bool protect, int result, bool injected)
{
	/* madvise_walk_vmas() reports a hole only after it has advised all that is mapped. */
	if (!injected && (!result || result == -ENOMEM))
		for_each_page(range, set_protected, protect);
	else if (!protect)
		for_each_page(range, set_unsure, 0);
	release_failed |= result && !protect;
}

static void set_mapped(struct page_state *page, int mapped)
{
	page->stale = page->pins || page->lingering;
	page->unmapped = !mapped;
	page->protected = false;
	page->unsure = false;
}

void pages_set_mapped(struct range range, bool mapped)
{
	for_each_page(range, set_mapped, mapped);
}

static _Noreturn void assert_not_pinned(const struct origin *made, size_t length)
{
	finding_assert_fatal(FINDING(PINNED_RELEASE, .made = made),
			     "%zu bytes are given back while a kernel object still pins them",
			     length);
}

void pages_check_release(const struct region *region)
{
	for (size_t i = 0; region->touched && i < region->length / PAGE_BYTES; i++) {
		const struct page_state *page = &region->pages[i];

		if (is_reachable(page) && !pins_excused)
			assert_not_pinned(&region->made, region->length);
		if (page->protected && !page->unsure && !fork_excused) {
			finding_assert_unless_known(
				FINDING(PROTECTED_RELEASE, .made = &region->made),
				"page %zu is given back with no MADV_DOFORK, so the library goes on counting its address as protected",
				i);
			fork_excused = true;
		}
	}
}

const struct kernel_object *pages_pinner(struct range range)
{
	for (const struct loose_pin *pin = loose_pins; pin; pin = pin->next)
		if (pin->range.start < range.start + range.length &&
		    range.start < pin->range.start + pin->range.length &&
		    !(removed_devices() & BIT(pin->device)))
			return pin->object;
	return NULL;
}

bool pages_any_pinned(void)
{
	return __atomic_load_n(&loose_pins, __ATOMIC_RELAXED);
}

void pages_check_small_release(struct range range, const struct origin *made)
{
	if (!pins_excused && pages_pinner(range))
		assert_not_pinned(made, range.length);
}

/* Protection comes in whole pages of the mapping, so on huge pages it spills over. */
static void survey_granule(struct page_state *page, size_t count, bool *pinned, bool *stale)
{
	*pinned = *stale = false;
	for (; count--; page++) {
		page->stale &= page->pins || page->lingering;
		*pinned |= page->pins || page->lingering;
		*stale |= page->stale;
	}
}

static void check_region(struct region *region)
{
	size_t granule = region->huge ? HUGE_PAGE_BYTES / PAGE_BYTES : 1;
	bool pinned = false, stale = false, noted = false;

	for (size_t i = 0; i < region->length / PAGE_BYTES; i++) {
		struct page_state *page = &region->pages[i];

		if (i % granule == 0)
			survey_granule(page, granule, &pinned, &stale);
		if (page->unmapped || page->unsure || fork_excused)
			continue;
		if (stale) {
			/* A later pin of the granule outlasts the one that made it stale. */
			page->stale = page->pins || page->lingering;
			if (!page->protected && page->pins > 1 && !noted)
				finding_assert(
					FINDING(REMAP_UNPROTECTED, .of_call = true),
					"the library counts by address, and cannot know that page %zu was replaced",
					i);
			noted = true;
		} else if (is_reachable(page) && !page->protected) {
			finding_assert_unless_known(
				FINDING(PAGE_UNPROTECTED, .made = &region->made,
					.offset = i * PAGE_BYTES, .of_call = true),
				"page %zu of the memory is pinned, but has no MADV_DONTFORK", i);
			fork_excused = true;
		} else if (!pinned && page->protected && region->of_caller) {
			/* The library's own buffers may stay protected for as long as it holds
			 * them. */
			finding_assert_unless_known(
				FINDING(PAGE_OVERPROTECTED, .made = &region->made,
					.offset = i * PAGE_BYTES, .of_call = true),
				"page %zu of the memory has MADV_DONTFORK, but nothing pins it: a child will not have it",
				i);
			fork_excused = true;
		}
	}
}

void pages_check_fork(void)
{
	for (; dirty_regions; dirty_regions = dirty_regions->next_dirty) {
		if (dirty_regions->dirty && !dirty_regions->unprotected && !fork_excused)
			check_region(dirty_regions);
		dirty_regions->dirty = false;
	}
}

void pages_excuse_fork(void)
{
	fork_excused = true;
}

void pages_excuse_pins(void)
{
	pins_excused = true;
}

bool pages_fork_is_certain(void)
{
	return !fork_excused && !release_failed;
}
