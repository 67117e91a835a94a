/* Memory regions: registering, importing and releasing them. */
#include "fuzz/ops/mr.h"

#include "seam/state/pool.h"

KIND(MR, .noun = "MR", .prefix = "mr", .c_type = "struct ibv_mr *", .in_context = true);

#define MEMORY_ARGUMENTS \
	MR_PD, OBJECT("mem", MEMORY, USE_NULLABLE | USE_BACKS), LENGTH, MR_ACCESS, OFFSET
#define KIND_OF_MEMORY (FACT(ON_DEMAND) | FACT(DMABUF) | FACT(DEVICE_MEMORY) | FACT(HUGE))

static void expect_mr(struct step *step, const struct registration *registration, uint64_t start)
{
	uint64_t length = registration->span.length;

	expect_access(step, registration->access);
	invalid_if(step, start % PAGE_BYTES != registration->iova % PAGE_BYTES,
		   "the IOVA and the start differ within their page");
	unsure_if(step, registration->iova + length < registration->iova);
	intend(VERB_REG_MR);
	intend_handle(FIELD_PD, registration->pd);
	intend_field(FIELD_LENGTH, length);
	intend_field(FIELD_IOVA, registration->iova);
	intend_field(FIELD_ACCESS, registration->access);
}

bool expect_memory_mr(struct step *step, const struct registration *registration)
{
	const struct span *span = &registration->span;

	if (!(registration->access & IBV_ACCESS_ON_DEMAND ?
		      expect_on_demand(step, span) :
		      expect_pinning(step, span, registration->access)))
		return false;
	expect_mr(step, registration, (uintptr_t)span->address);
	intend_field(FIELD_ADDRESS, (uintptr_t)span->address);
	intend_no_field(FIELD_FD);
	return true;
}

void expect_dmabuf_mr(struct step *step, const struct registration *registration)
{
	expect_dmabuf(step, &registration->span);
	expect_mr(step, registration, registration->span.offset);
	unsure_if(step, registration->access & ~(BASIC_ACCESS | IBV_ACCESS_RELAXED_ORDERING));
	unsure_if(step,
		  !device_has(CAP(DMABUF)) || settings_release(seam.settings) < RELEASE(5, 12));
	intend_field(FIELD_OFFSET, registration->span.offset);
	intend_no_field(FIELD_ADDRESS);
}

void mr_set_key(struct registration *registration, const struct ibv_mr *mr)
{
	const struct span *span = &registration->span;
	bool zero_based = registration->access & IBV_ACCESS_ZERO_BASED;

	registration->was_on_demand |= !!(registration->access & IBV_ACCESS_ON_DEMAND);
	key_end(registration->key);
	registration->key = key_add(&(struct key){
		.value = mr->rkey,
		.local_value = mr->lkey,
		.pd = registration->pd->in_kernel,
		.iova = registration->iova,
		.length = span->length,
		.access = registration->access,
		.store = span->fits ? store_of(span->of->resource) : NULL,
		.offset = span->offset,
		/* An implicit MR reaches the harness's own memory. */
		.obscure = !span->fits || (zero_based && span->of->kind != KIND_DM),
	});
}

struct key *mr_key(const struct object *mr)
{
	const struct registration *registration = mr->resource->state;

	return registration && !registration->key->obscure ? registration->key : NULL;
}

void mr_made(struct step *step, struct ibv_mr *mr, const struct registration *registration)
{
	struct registration *state;

	if (!made_in_kernel(step, mr, OBJECT_MR))
		return;
	state = POOL_NEW(struct registration);
	*state = *registration;
	step->result->resource->state = state;
	mr_set_key(state, mr);
	step->result->facts |= step->facts & KIND_OF_MEMORY;
	verify(mr->context == registration->pd->context->pointer, "mr->context");
	verify(mr->pd == registration->pd->pointer, "mr->pd");
	verify(mr->length == registration->span.length, "mr->length");
	verify(step->facts & (FACT(DMABUF) | FACT(DEVICE_MEMORY)) ||
		       mr->addr == registration->span.address,
	       "mr->addr");
	verify_handle(step->result, mr->handle);
}

static struct registration registration_of(struct step *step, const char *memory, bool has_iova)
{
	struct registration registration = { object(step, "pd"),
					     span_of(step, object(step, memory)),
					     .access = number(step, "access") };

	registration.iova = (uintptr_t)registration.span.address;
	if (has_iova)
		registration.iova = number_or(step, "iova", registration.iova);
	BIND("iova", "%s", c_address(registration.iova));
	return registration;
}

/* verbs.h has macros of these names, which call ibv_reg_mr_iova2() unless the access is constant.
 */
static void reg_mr(struct step *step)
{
	struct registration new = registration_of(step, "mem", false);

	if (expect_memory_mr(step, &new))
		mr_made(step,
			CALL(step, (ibv_reg_mr)(new.pd->pointer, new.span.address, new.span.length,
						(int)new.access)),
			&new);
}

OP(ibv_reg_mr, .number = 27, .summary = "register memory; NULL with ON_DEMAND is an implicit MR",
   .areas = AREA_VERBS, .makes = KIND_MR, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { MEMORY_ARGUMENTS },
   .source = "(ibv_reg_mr)($pd, $address, $length, $access{IBV_ACCESS_})", .run = reg_mr);

static void reg_mr_iova(struct step *step)
{
	struct registration new = registration_of(step, "mem", true);

	if (expect_memory_mr(step, &new))
		mr_made(step,
			CALL(step, (ibv_reg_mr_iova)(new.pd->pointer, new.span.address,
						     new.span.length, new.iova, (int)new.access)),
			&new);
}

OP(ibv_reg_mr_iova, .number = 28, .summary = "register memory at an IOVA",
   .areas = AREA_MR | AREA_MW, .makes = KIND_MR, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { MEMORY_ARGUMENTS, IMPLIED("iova", 64, "the address") },
   .source = "(ibv_reg_mr_iova)($pd, $address, $length, $iova, $access{IBV_ACCESS_})",
   .run = reg_mr_iova);

static void reg_mr_iova2(struct step *step)
{
	struct registration new = registration_of(step, "mem", true);

	if (expect_memory_mr(step, &new))
		mr_made(step,
			CALL(step, ibv_reg_mr_iova2(new.pd->pointer, new.span.address,
						    new.span.length, new.iova, new.access)),
			&new);
}

OP(ibv_reg_mr_iova2, .number = 29, .summary = "the same, with optional access flags",
   .areas = AREA_MR, .makes = KIND_MR, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { MEMORY_ARGUMENTS, IMPLIED("iova", 64, "the address") },
   .source = "ibv_reg_mr_iova2($pd, $address, $length, $iova, $access{IBV_ACCESS_})",
   .run = reg_mr_iova2);

struct registration expect_dmabuf_call(struct step *step)
{
	struct registration new = registration_of(step, "fd", true);

	expect_dmabuf_mr(step, &new);
	intend_field(FIELD_FD, span_fd(&new.span));
	return new;
}

static void reg_dmabuf_mr(struct step *step)
{
	struct registration new = expect_dmabuf_call(step);

	mr_made(step,
		CALL(step, ibv_reg_dmabuf_mr(new.pd->pointer, new.span.offset, new.span.length,
					     new.iova, span_fd(&new.span), (int)new.access)),
		&new);
}

OP(ibv_reg_dmabuf_mr, .number = 31, .summary = "register part of a dma-buf; NULL is descriptor -1",
   .areas = AREA_DMABUF | AREA_MR | AREA_BUFFER, .needs = CAP(DMABUF), .makes = KIND_MR,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { DMABUF_ARGUMENTS },
   .source = "ibv_reg_dmabuf_mr($pd, $offset, $length, $iova, $fd, $access{IBV_ACCESS_})",
   .run = reg_dmabuf_mr);

static void alloc_null_mr(struct step *step)
{
	struct ibv_mr *mr;

	unsure_if(step,
		  !setting(SETTING_NULL_MR) || settings_release(seam.settings) < RELEASE(4, 19));
	mr = CALL(step, ibv_alloc_null_mr(pointer(step, "pd")));
	if (!made(step, mr))
		return;
	step->result->facts |= FACT(NULL_MR);
	verify(mr->pd == pointer(step, "pd"), "mr->pd");
}

OP(ibv_alloc_null_mr, .number = 33, .summary = "make an MR that discards writes", .areas = AREA_MR,
   .needs = CAP(NULL_MR), .makes = KIND_MR, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("pd", PD, USE_NEEDS) }, .source = "ibv_alloc_null_mr($pd)",
   .run = alloc_null_mr);

static void dereg_mr(struct step *step)
{
	struct registration *registration = object(step, "mr")->resource->state;
	struct ibv_mr *mr = pointer(step, "mr"), before;

	memcpy(&before, mr, sizeof(before));
	if (returned(step, CALL(step, ibv_dereg_mr(mr)))) {
		key_end(registration ? registration->key : NULL);
		return;
	}
	verify(mr->handle == before.handle && mr->lkey == before.lkey && mr->addr == before.addr &&
		       mr->length == before.length,
	       "MR after a failure");
	/* The driver may have stopped serving its page faults before the firmware failed. */
	if (registration && step->error == EIO && registration->was_on_demand)
		registration->in_doubt = registration->key->obscure = true;
}

OP(ibv_dereg_mr, .number = 36, .summary = "deregister an MR of any kind", .areas = AREA_VERBS,
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("mr", MR, USE_ENDS) },
   .source = "ibv_dereg_mr($mr)", .run = dereg_mr);

static void import_mr(struct step *step)
{
	const struct object *twin = object(step, "mr"), *pd = object(step, "pd");
	const struct registration *registration = twin->resource->state;
	const struct ibv_mr *original = twin->pointer;
	struct ibv_mr *mr;

	if (skip_if(step, !registration, "a null MR has no handle") ||
	    skip_if(step, registration->pd->in_kernel != pd->in_kernel,
		    "the MR belongs to another protection domain"))
		return;
	intend(VERB_QUERY_MR);
	intend_field(FIELD_HANDLE, original->handle);
	mr = CALL(step, ibv_import_mr(pd->pointer, original->handle));
	if (!made(step, mr))
		return;
	step->result->facts |= twin->facts & KIND_OF_MEMORY;
	verify(mr->context == pd->context->pointer && mr->pd == pd->pointer, "mr->pd");
	verify_as(mr->length == registration->span.length, "mr->length",
		  "$=->length != $mr->length");
	verify(!mr->addr, "mr->addr");
	verify_as(mr->lkey == registration->key->local_value &&
			  mr->rkey == registration->key->value,
		  "key", "$=->lkey != $mr->lkey || $=->rkey != $mr->rkey");
	verify_handle(step->result, mr->handle);
}

OP(ibv_import_mr, .number = 37, .summary = "import an MR by its handle", .areas = AREA_IMPORT,
   .needs = CAP(IMPORT), .makes = KIND_MR, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { MR_PD, OBJECT("mr", MR, USE_TWIN) }, .source = "ibv_import_mr($pd, $mr->handle)",
   .run = import_mr);

static void unimport_mr(struct step *step)
{
	CALL_VOID(step, ibv_unimport_mr(pointer(step, "mr")));
}

OP(ibv_unimport_mr, .number = 38, .summary = "drop one twin of an MR", .areas = AREA_IMPORT,
   .needs = CAP(IMPORT), .arguments = { OBJECT("mr", MR, USE_UNIMPORTS) },
   .source = "ibv_unimport_mr($mr)", .run = unimport_mr);
