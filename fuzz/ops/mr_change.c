/* Calls on an MR that exists: ibv_rereg_mr() and ibv_advise_mr(). */
#include "fuzz/ops/mr.h"

#define CHANGES \
	(IBV_REREG_MR_CHANGE_TRANSLATION | IBV_REREG_MR_CHANGE_PD | IBV_REREG_MR_CHANGE_ACCESS)

static unsigned int rereg_flags(const struct step *step)
{
	unsigned int natural = (given(step, "mem") ? IBV_REREG_MR_CHANGE_TRANSLATION : 0) |
			       (given(step, "pd") ? IBV_REREG_MR_CHANGE_PD : 0) |
			       (given(step, "access") ? IBV_REREG_MR_CHANGE_ACCESS : 0);

	return number_or(step, "flags", natural);
}

static bool expect_rereg(struct step *step, unsigned int flags, const struct registration *old,
			 const struct registration *new)
{
	const struct object *mr = object(step, "mr");

	invalid_if(step, !flags || flags & ~CHANGES, "the flags are empty or unknown");
	/* A device may refuse to change any but a plain MR, or to widen one in place. */
	unsure_if(step, mr->facts & ~FACT(SHARED) || old->has_dmah ||
				(new->access ^ old->access) & ~IBV_ACCESS_REMOTE_READ);
	unsure_if(step,
		  mr->resource->possible_holders || (old->in_doubt && !device_has(CAP(STRICT))));
	unsure_if(step, number(step, "access") && !(flags & IBV_REREG_MR_CHANGE_ACCESS));
	intend(VERB_REREG_MR);
	intend_handle(FIELD_HANDLE, mr);
	intend_field(FIELD_FLAGS, flags);
	if (flags & IBV_REREG_MR_CHANGE_PD)
		intend_handle(FIELD_PD, new->pd);
	if (flags & IBV_REREG_MR_CHANGE_ACCESS) {
		expect_access(step, new->access);
		unsure_if(step, new->access &IBV_ACCESS_OPTIONAL_RANGE);
		intend_field(FIELD_ACCESS, new->access);
	}
	if (new->access & IBV_ACCESS_ON_DEMAND)
		step->facts |= FACT(ON_DEMAND);
	if (!(flags & IBV_REREG_MR_CHANGE_TRANSLATION))
		return true;
	intend_field(FIELD_ADDRESS, (uintptr_t) new->span.address);
	intend_field(FIELD_LENGTH, new->span.length);
	intend_field(FIELD_IOVA, new->iova);
	if (!(new->access &IBV_ACCESS_ON_DEMAND))
		return expect_pinning(step, &new->span, new->access);
	unsure_if(step, true);
	return !skip_if(step, !new->span.fits, "the range lies outside the memory");
}

static void apply_rereg(struct object *mr, unsigned int flags, const struct registration *new)
{
	struct registration *registration = mr->resource->state;

	if (flags & IBV_REREG_MR_CHANGE_PD) {
		model_unlink(mr, KIND_PD);
		model_link(mr, new->pd, USE_KERNEL_HOLDS);
	}
	if (flags & IBV_REREG_MR_CHANGE_TRANSLATION) {
		model_unlink(mr, KIND_MEMORY);
		model_unlink(mr, KIND_BUF);
		model_link(mr, new->span.of, USE_BACKS);
		mr->facts = (mr->facts & ~(FACT(DMABUF) | FACT(HUGE))) |
			    (new->span.of->facts &FACT(HUGE));
	}
	mr->facts = (mr->facts & ~FACT(ON_DEMAND)) |
		    (new->access &IBV_ACCESS_ON_DEMAND ? FACT(ON_DEMAND) : 0);
	*registration = *new;
	mr_set_key(registration, mr->pointer);
	/* Without a new translation it keeps the pages that it pinned, if it pinned any. */
	if (!(flags & IBV_REREG_MR_CHANGE_TRANSLATION)) {
		registration->key->since = new->key->since;
		registration->key->obscure |=
			new->key->obscure ||
			(new->key->access ^ new->access) & IBV_ACCESS_ON_DEMAND;
	}
}

static void rereg_mr(struct step *step)
{
	struct object *target = object(step, "mr");
	struct registration *old = target->resource->state;
	struct span span = span_of(step, object(step, "mem"));
	unsigned int flags = rereg_flags(step);
	struct ibv_mr *mr = target->pointer;
	struct registration new;
	int status;

	if (skip_if(step, !old, "a null MR cannot be changed") ||
	    skip_if(step, flags & IBV_REREG_MR_CHANGE_PD && !given(step, "pd"),
		    "CHANGE_PD needs a protection domain") ||
	    skip_if(step, target->resource->wrappers > 1 && !(target->facts & FACT(IMPORTED)),
		    "its twins would keep the old keys"))
		return;
	new = *old;
	if (flags & IBV_REREG_MR_CHANGE_PD)
		new.pd = object(step, "pd");
	if (flags & IBV_REREG_MR_CHANGE_ACCESS)
		new.access = number(step, "access");
	if (flags & IBV_REREG_MR_CHANGE_TRANSLATION) {
		new.span = span;
		new.iova = (uintptr_t)span.address;
	}
	if (!expect_rereg(step, flags, old, &new))
		return;

	status = CALL(step, ibv_rereg_mr(mr, (int)flags, pointer(step, "pd"), span.address,
					 span.length, (int)number(step, "access")));
	/* With these two the library itself says that it has lost track of the pages. */
	if (status == IBV_REREG_MR_ERR_DO_FORK_OLD ||
	    status == IBV_REREG_MR_ERR_CMD_AND_DO_FORK_NEW)
		pages_excuse_fork();
	if (status && status != IBV_REREG_MR_ERR_DO_FORK_OLD) {
		/* ibv_rereg_mr(3): after these the MR should not be used. */
		old->key->obscure |= status <= IBV_REREG_MR_ERR_CMD;
		old->in_doubt |= status <= IBV_REREG_MR_ERR_CMD;
		step->status = STATUS_FAILED;
		return;
	}
	returned(step, 0);
	verify(!(target->facts & FACT(IMPORTED)), "acceptance of an imported MR");
	apply_rereg(target, flags, &new);
	verify_as(mr->pd == new.pd->pointer, "mr->pd", "$mr->pd != $pd");
	verify_as(mr->length == new.span.length, "mr->length", "$mr->length != $length");
	verify(!(flags & IBV_REREG_MR_CHANGE_TRANSLATION) || mr->addr == span.address, "mr->addr");
}

static const struct constant changes[] = {
	{ "CHANGE_TRANSLATION", IBV_REREG_MR_CHANGE_TRANSLATION },
	{ "CHANGE_PD", IBV_REREG_MR_CHANGE_PD },
	{ "CHANGE_ACCESS", IBV_REREG_MR_CHANGE_ACCESS },
	{},
};

OP(ibv_rereg_mr, .number = 34, .summary = "change an MR", .areas = AREA_MR | AREA_MW,
   .needs = CAP(REREG), .convention = RETURNS_STATUS,
   .arguments = { OBJECT("mr", MR, USE_REWIRES),
		  OBJECT("pd", PD, USE_OPTIONAL | USE_REWIRES),
		  OBJECT("mem", MEMORY, USE_OPTIONAL | USE_REWIRES),
		  LENGTH,
		  ACCESS(0),
		  OFFSET,
		  { .name = "flags",
		    .type = ARGUMENT_FLAGS,
		    .bits = 32,
		    .constants = changes,
		    .implied = "those of pd, mem and access that are given" } },
   .source =
	   "ibv_rereg_mr($mr, $flags{IBV_REREG_MR_}, $pd, $address, $length, $access{IBV_ACCESS_})",
   .run = rereg_mr);

static void advise_mr(struct step *step)
{
	const struct object *mr = object(step, "mr"), *pd = object(step, "pd");
	const struct registration *registration = mr->resource->state;
	uint64_t offset = number(step, "offset"), advice = number(step, "advice");
	struct ibv_sge entry;

	if (skip_if(step, !registration, "a null MR has no pages"))
		return;
	entry = (struct ibv_sge){ registration->iova + offset, number(step, "length"),
				  ((struct ibv_mr *)mr->pointer)->lkey };
	invalid_if(step, !(mr->facts & (FACT(ON_DEMAND) | FACT(DMABUF))),
		   "the MR's pages are pinned");
	invalid_if(step, registration->pd->in_kernel != pd->in_kernel,
		   "the MR belongs to another protection domain");
	invalid_if(step,
		   advice > IBV_ADVISE_MR_ADVICE_PREFETCH_NO_FAULT ||
			   number(step, "flags") & ~IBV_ADVISE_MR_FLAG_FLUSH,
		   "the advice or a flag is unknown");
	/* An MR that got ON_DEMAND from a change of access alone may have kept its pinned pages. */
	unsure_if(step, registration->in_doubt ||
				(registration->span.fits && registration->key->obscure));
	/* A prefetch that the caller waits for fails if the pages are not there. */
	unsure_if(step, number(step, "flags") || advice == IBV_ADVISE_MR_ADVICE_PREFETCH_WRITE ||
				mr->facts & FACT(DMABUF));
	BIND("address", "%s", c_address(entry.addr));
	intend(VERB_ADVISE_MR);
	intend_handle(FIELD_PD, pd);
	intend_field(FIELD_ADVICE, advice);
	intend_field(FIELD_FLAGS, number(step, "flags"));
	returned(step,
		 CALL(step, ibv_advise_mr(pd->pointer, advice, number(step, "flags"), &entry, 1)));
}

static const struct constant advice_names[] = {
	{ "PREFETCH", IBV_ADVISE_MR_ADVICE_PREFETCH },
	{ "PREFETCH_WRITE", IBV_ADVISE_MR_ADVICE_PREFETCH_WRITE },
	{ "PREFETCH_NO_FAULT", IBV_ADVISE_MR_ADVICE_PREFETCH_NO_FAULT },
	{},
};

OP(ibv_advise_mr, .number = 35, .summary = "prefetch part of an on-demand MR", .areas = AREA_MR,
   .needs = CAP(ADVISE), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("pd", PD, 0), OBJECT("mr", MR, 0),
		  CHOICE("advice", 16, advice_names, IBV_ADVISE_MR_ADVICE_PREFETCH),
		  FLAGS("flags", 32, CONSTANTS({ "FLUSH", IBV_ADVISE_MR_FLAG_FLUSH }), 0),
		  NUMBER("length", 32, PAGE_BYTES), OFFSET },
   .source = "ibv_advise_mr($pd, $advice{IBV_ADVISE_MR_ADVICE_}, $flags{IBV_ADVISE_MR_FLAG_},\n"
	     "\t&(struct ibv_sge){ $address, $length, $mr->lkey }, 1)",
   .run = advise_mr);
