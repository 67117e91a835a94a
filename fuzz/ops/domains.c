/* Thread domains, parent domains, and the allocators that a caller can give a provider. */
#include "fuzz/ops/context.h"
#include "seam/libc/libc.h"

KIND(TD, .noun = "thread domain", .prefix = "td", .c_type = "struct ibv_td *", .in_context = true);

#define PARENT_DOMAIN_MASKS                                                                \
	(IBV_PARENT_DOMAIN_INIT_ATTR_ALLOCATORS | IBV_PARENT_DOMAIN_INIT_ATTR_PD_CONTEXT | \
	 PARENT_DOMAIN_CC_UNPROTECTED)

enum allocator {
	ALLOCATOR_OWN,
	ALLOCATOR_DEFAULT,
	ALLOCATOR_QUEUES_ONLY,
};

static void alloc_td(struct step *step)
{
	struct ibv_td_init_attr attributes = { .comp_mask = number(step, "mask") };
	struct ibv_td *td;

	invalid_if(step, attributes.comp_mask, "no mask bit is defined");
	/* Such a kernel cannot give a thread domain a doorbell page of its own. */
	unsure_if(step, settings_release(seam.settings) < RELEASE(5, 7));
	td = CALL(step, ibv_alloc_td(pointer(step, "ctx"), &attributes));
	if (made(step, td))
		verify(td->context == pointer(step, "ctx"), "td->context");
}

OP(ibv_alloc_td, .number = 14, .summary = "allocate a thread domain",
   .areas = AREA_QUEUE | AREA_BUFFER, .needs = CAP(THREAD_DOMAINS), .makes = KIND_TD,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), FLAGS("mask", 32, NULL, 0) },
   .source = "ibv_alloc_td($ctx, &(struct ibv_td_init_attr){ $mask })", .run = alloc_td);

static void dealloc_td(struct step *step)
{
	returned(step, CALL(step, ibv_dealloc_td(pointer(step, "td"))));
}

OP(ibv_dealloc_td, .number = 15, .summary = "destroy a thread domain",
   .areas = AREA_QUEUE | AREA_BUFFER, .needs = CAP(THREAD_DOMAINS), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("td", TD, USE_ENDS) }, .source = "ibv_dealloc_td($td)", .run = dealloc_td);

/* These run inside a library call, so an allocation fault can hit them. */
static void *allocate(size_t size, size_t alignment)
{
	void *block;

	/* As it is in a reproducer. */
	seam_note_libc_call("posix_memalign");
	block = seam_allocate(size, alignment, ALLOCATE_ZEROED | ALLOCATE_FOR_CALLBACK);
	if (!block)
		errno = ENOMEM;
	return block;
}

/* Reading @pd lets ASan see one that has been freed. */
static void verify_callback(const struct ibv_pd *pd, const void *context)
{
	verify(pd->context && (!context || context == COOKIE), "callback argument");
}

static void *allocate_own(struct ibv_pd *pd, void *context, size_t size, size_t alignment,
			  uint64_t type)
{
	(void)type;
	verify_callback(pd, context);
	verify(!(alignment & (alignment - 1)), "alignment");
	return allocate(size, alignment);
}

static void *allocate_default(struct ibv_pd *pd, void *context, size_t size, size_t alignment,
			      uint64_t type)
{
	(void)size, (void)alignment, (void)type;
	verify_callback(pd, context);
	return IBV_ALLOCATOR_USE_DEFAULT;
}

static void *allocate_queues_only(struct ibv_pd *pd, void *context, size_t size, size_t alignment,
				  uint64_t type)
{
	return (is_doorbell_record(type) ? allocate_default : allocate_own)(pd, context, size,
									    alignment, type);
}

static void free_own(struct ibv_pd *pd, void *context, void *block, uint64_t type)
{
	(void)type;
	verify_callback(pd, context);
	seam_free(block, ALLOCATE_FOR_CALLBACK);
}

static void alloc_parent_domain(struct step *step)
{
	struct ibv_parent_domain_init_attr attr[1];
	const struct object *pd = object(step, "pd");
	uint64_t allocator = number(step, "allocator");
	struct ibv_pd *domain;

	if (skip_if(step, pd->facts & FACT(PARENT_DOMAIN),
		    "a parent domain extends a protection domain, not another parent domain"))
		return;
	FILL(ibv_parent_domain_init_attr, attr);
	SET_POINTER(attr, pd, number(step, "null_pd") ? NULL : pd->pointer);
	SET_POINTER(attr, td, pointer(step, "td"));
	SET_AS(attr, comp_mask, number(step, "mask"), "$mask{IBV_PARENT_DOMAIN_INIT_ATTR_}");
	if (attr->comp_mask & IBV_PARENT_DOMAIN_INIT_ATTR_ALLOCATORS) {
		if (allocator == ALLOCATOR_DEFAULT)
			SET_AS(attr, alloc, allocate_default, "allocate_default");
		else if (allocator == ALLOCATOR_QUEUES_ONLY)
			SET_AS(attr, alloc, allocate_queues_only, "allocate_queues_only");
		else
			SET_AS(attr, alloc, allocate_own, "allocate_own");
		SET_AS(attr, free, free_own, "free_own");
	}
	if (attr->comp_mask & IBV_PARENT_DOMAIN_INIT_ATTR_PD_CONTEXT)
		SET_POINTER(attr, pd_context, COOKIE);

	invalid_if(step, !attr->pd, "a parent domain needs a protection domain");
	invalid_if(step, attr->comp_mask & ~PARENT_DOMAIN_MASKS, "a mask bit is unknown");
	unsure_if(step, attr->comp_mask && !device_has(CAP(DOMAIN_ALLOCATORS)));
	unsure_if(step, attr->comp_mask & PARENT_DOMAIN_CC_UNPROTECTED &&
				(!HAVE_ibv_alloc_buf || !setting(SETTING_CC_HEAP)));

	domain = CALL(step, ibv_alloc_parent_domain(pd->context->pointer, attr));
	if (!made(step, domain))
		return;
	step->result->in_kernel = pd->resource;
	step->result->facts |= FACT(PARENT_DOMAIN);
	if (attr->comp_mask & IBV_PARENT_DOMAIN_INIT_ATTR_ALLOCATORS)
		step->result->facts |= FACT(ALLOCATORS);
	if (attr->comp_mask & PARENT_DOMAIN_CC_UNPROTECTED && setting(SETTING_CC_BOUNCE) &&
	    settings_release(seam.settings) >= RELEASE(7, 2))
		step->result->facts |= FACT(DMABUF);
	verify(domain->context == pd->context->pointer, "pd->context");
	verify_handle(step->result, domain->handle);
}

OP(ibv_alloc_parent_domain, .number = 16,
   .summary = "extend a protection domain with a thread domain, allocators or shared memory",
   .areas = AREA_QUEUE | AREA_BUFFER | AREA_MR, .needs = CAP(PARENT_DOMAINS), .makes = KIND_PD,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("pd", PD, USE_LIBRARY_HOLDS),
		  OBJECT("td", TD, USE_OPTIONAL | USE_LIBRARY_HOLDS),
		  FLAGS("mask", 32,
			CONSTANTS({ "ALLOCATORS", IBV_PARENT_DOMAIN_INIT_ATTR_ALLOCATORS },
				  { "PD_CONTEXT", IBV_PARENT_DOMAIN_INIT_ATTR_PD_CONTEXT },
				  { "ALLOW_CC_UNPROTECTED_ALLOC", PARENT_DOMAIN_CC_UNPROTECTED }),
			0),
		  CHOICE("allocator", 8,
			 CONSTANTS({ "OWN", ALLOCATOR_OWN }, { "DEFAULT", ALLOCATOR_DEFAULT },
				   { "QUEUES_ONLY", ALLOCATOR_QUEUES_ONLY }),
			 ALLOCATOR_OWN),
		  NUMBER("null_pd", 1, 0) },
   .source = "ibv_alloc_parent_domain($pd->context, &$.attr)", .run = alloc_parent_domain);

void *allocate_queue(size_t size, void *context)
{
	verify(context == COOKIE, "callback argument");
	return allocate(size, PAGE_BYTES);
}

void free_queue(void *block, void *context)
{
	verify(context == COOKIE, "callback argument");
	seam_free(block, ALLOCATE_FOR_CALLBACK);
}

void allocators_set(struct step *step, int error)
{
	if (returned(step, error))
		object(step, "ctx")->facts |= FACT(ALLOCATORS);
}

bool may_set_allocators(struct step *step)
{
	return !skip_if(step, !op_suits(step->call->op, current->provider),
			"the context is of another provider") &&
	       !skip_if(step, object(step, "ctx")->needers,
			"allocators are given before anything is made");
}
