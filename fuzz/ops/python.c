/* The objects of pyverbs. See fuzz/python/python.h. */
#include "fuzz/ops/python.h"

#include "fuzz/python/python.h"

#define MAX_COPY_BYTES (1 << 20)

#define COPY_ARGUMENTS NUMBER("length", 32, 16), NUMBER("offset", 32, 0)

static uint64_t number_if_any(const struct step *step, const char *name)
{
	return op_argument_index(step->call->op, name) < 0 ? 0 : number(step, name);
}

/* Fork tracking is libibverbs' own affair, which the other targets cover. */
static struct object *call(struct step *step)
{
	if (skip_if_short(step, SHORT_OF_LIBRARY, !python_call,
			  "this build lacks pyverbs, which runs only on the mock, with ASan") ||
	    skip_if(step,
		    step->facts & FACT(FORK_TRACKING) || seam.settings->given[SETTING_FORK_SAFE] ||
			    seam.settings->given[SETTING_IBV_FORK_SAFE],
		    "calls into pyverbs are not checked for fork protection"))
		return NULL;
	return python_call(step);
}

void python_call_plainly(struct step *step)
{
	call(step);
}

/* Makes something of a "length" that can be read and written. */
static void make(struct step *step, uint64_t facts)
{
	uint64_t length = number_if_any(step, "length");
	struct object *result;

	if (skip_if(step, number_if_any(step, "user_address") && length > PYTHON_MEMORY_BYTES,
		    "a raw address is always valid"))
		return;
	if (number_if_any(step, "user_address") ||
	    (op_argument_index(step->call->op, "buf") >= 0 && object(step, "buf")))
		facts |= FACT(BORROWED);
	if (number_if_any(step, "access") & IBV_ACCESS_HUGETLB)
		facts |= FACT(HUGE);
	step->facts |= facts;
	result = call(step);
	if (!result)
		return;
	result->facts |= facts;
	result->resource->length = length;
}

void python_make_plain(struct step *step)
{
	make(step, 0);
}

void python_make_imported(struct step *step)
{
	make(step, FACT(IMPORTED));
}

static void make_parent_domain(struct step *step)
{
	make(step, FACT(PARENT_DOMAIN));
}

static void make_device_memory(struct step *step)
{
	make(step, FACT(DEVICE_MEMORY));
}

static void make_dmabuf_mr(struct step *step)
{
	make(step, FACT(DMABUF));
}

static void rereg(struct step *step)
{
	if (skip_if(step, number(step, "length") > PYTHON_MEMORY_BYTES,
		    "a raw address is always valid"))
		return;
	call(step);
	if (step->status != STATUS_OK || !number(step, "length"))
		return;
	object(step, "mr")->resource->length = number(step, "length");
	object(step, "mr")->facts |= FACT(BORROWED);
}

/* An imported object does not know its length, so only the library can judge a range in it. */
static void copy(struct step *step)
{
	const struct object *of = model_object(step->call->values[0]);

	if (skip_if(step, number(step, "length") > MAX_COPY_BYTES, "a copy may have at most 1 MiB"))
		return;
	if (number(step, "length") &&
	    !range_fits(number(step, "offset"), number(step, "length"), of->resource->length))
		step->facts |= FACT(OVERFLOW);
	call(step);
}

PYTHON_OP(collect, "gc.collect", 1000, .summary = "collect cycles; teardown does it too",
	  .source = "gc.collect()", .run = python_call_plainly);

PYTHON_OP(Context, "Context", 1001, .summary = "open the device", .makes = KIND_PY_CONTEXT,
	  .source = "Context(name=device)", .run = python_make_plain);
LIFE_OF(Context, CONTEXT, "ctx", 1003, "$ctx.num_comp_vectors, $ctx.query_device()");

PYTHON_OP(PD, "PD", 1007, .summary = "allocate a protection domain", .makes = KIND_PY_PD,
	  .arguments = { USES("ctx", CONTEXT) }, .source = "PD($ctx)", .run = python_make_plain);
PYTHON_OP(PD_imported, "PD.imported", 1008, .summary = "import one by its handle",
	  .needs = CAP(PYVERBS) | CAP(IMPORT), .makes = KIND_PY_PD,
	  .arguments = { USES("ctx", CONTEXT), USES("pd", PD) },
	  .source = "PD($ctx, handle=$pd.handle)", .run = python_make_imported);
PYTHON_OP(ParentDomain, "ParentDomain", 1009, .summary = "extend one",
	  .needs = CAP(PYVERBS) | CAP(PARENT_DOMAINS), .makes = KIND_PY_PD,
	  .arguments = { USES("ctx", CONTEXT), USES("pd", PD) },
	  .source = "ParentDomain($ctx, ParentDomainInitAttr($pd))", .run = make_parent_domain);
PYTHON_OP(PD_unimport, "PD.unimport", 1010, .summary = "unimport it",
	  .needs = CAP(PYVERBS) | CAP(IMPORT), .arguments = { USES("pd", PD) },
	  .source = "$pd.unimport()", .run = python_call_plainly);
LIFE_OF(PD, PD, "pd", 1011, "$pd.handle");

PYTHON_OP(MR, "MR", 1015,
	  .summary = "register its own buffer, a huge one with HUGETLB, or the user's",
	  .makes = KIND_PY_MR,
	  .arguments = { USES("pd", PD), SIZE("length"), PY_ACCESS, USER_ADDRESS,
			 NUMBER("implicit", 1, 0) },
	  .source = "MR($pd, $length, $access, " ADDRESS_IN_PYTHON ", implicit=$implicit)",
	  .run = python_make_plain);
PYTHON_OP(MR_imported, "MR.imported", 1016, .summary = "import an MR by its handle",
	  .needs = CAP(PYVERBS) | CAP(IMPORT), .makes = KIND_PY_MR,
	  .arguments = { USES("pd", PD), USES("mr", MR) }, .source = "MR($pd, handle=$mr.handle)",
	  .run = python_make_imported);
PYTHON_OP(
	MREx, "MREx", 1017, .summary = "register with ibv_reg_mr_ex()", .makes = KIND_PY_MR,
	.arguments = { USES("pd", PD), SIZE("length"), PY_ACCESS, USER_ADDRESS,
		       NUMBER("implicit", 1, 0), MAY_USE("dmah", DMAH), MAY_USE("buf", BUF),
		       MAY_USE("dmabuf", DMABUF) },
	.source =
		"MREx($pd, $length, $access, " ADDRESS_IN_PYTHON
		", implicit=$implicit, dmah=$dmah, buf=$buf, fd=$dmabuf and $dmabuf.fd, iova=$dmabuf and 0)",
	.run = python_make_plain);
PYTHON_OP(DMMR, "DMMR", 1018, .summary = "register device memory", .needs = CAP(PYVERBS) | CAP(DM),
	  .makes = KIND_PY_MR,
	  .arguments = { USES("pd", PD), USES("dm", DM), NUMBER("length", 64, 64),
			 ACCESS(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_ZERO_BASED), OFFSET },
	  .source = "DMMR($pd, $length, $access, $dm, $offset)", .run = make_device_memory);
PYTHON_OP(
	DmaBufMR, "DmaBufMR", 1019,
	.summary = "register its own dma-buf, the one that is given, or only that one's descriptor",
	.needs = CAP(PYVERBS) | CAP(DMABUF), .makes = KIND_PY_MR,
	.arguments = { USES("pd", PD), SIZE("length"), PY_ACCESS, MAY_USE("dmabuf", DMABUF),
		       NUMBER("bare", 1, 0), OFFSET },
	.source =
		"DmaBufMR($pd, $length, $access, $dmabuf and ($dmabuf.fd if $bare else $dmabuf), $offset)",
	.run = make_dmabuf_mr);
PYTHON_OP(BufMR, "BufMR", 1020, .summary = "register a provider buffer", .makes = KIND_PY_MR,
	  .arguments = { USES("pd", PD), USES("buf", BUF), SIZE("length"), PY_ACCESS, OFFSET },
	  .source = "BufMR($pd, $buf, $length, $access, $offset)", .run = python_make_plain);
PYTHON_OP(
	MR_rereg, "MR.rereg", 1021,
	.summary = "change whichever of its PD, its memory and its access is given",
	.needs = CAP(PYVERBS) | CAP(REREG),
	.arguments = { USES("mr", MR), MAY_USE("pd", PD), NUMBER("length", 64, 0), ACCESS(0) },
	.source =
		"$mr.rereg(bool($length) + 2 * bool($pd) + 4 * bool($access), $pd, address, $length, $access)",
	.run = rereg);
PYTHON_OP(MR_unimport, "MR.unimport", 1022, .summary = "unimport it",
	  .needs = CAP(PYVERBS) | CAP(IMPORT), .arguments = { USES("mr", MR) },
	  .source = "$mr.unimport()", .run = python_call_plainly);
PYTHON_OP(MR_read, "MR.read", 1023, .summary = "read its memory",
	  .arguments = { USES("mr", MR), COPY_ARGUMENTS }, .source = "$mr.read($length, $offset)",
	  .run = copy);
PYTHON_OP(MR_write, "MR.write", 1024, .summary = "write its memory",
	  .arguments = { USES("mr", MR), COPY_ARGUMENTS },
	  .source = "$mr.write(b'x' * $length, $length, $offset)", .run = copy);
LIFE_OF(MR, MR, "mr", 1025, "$mr.lkey, $mr.rkey, $mr.length, $mr.handle");

PYTHON_OP(MW, "MW", 1029, .summary = "allocate a memory window", .makes = KIND_PY_MW,
	  .arguments = { USES("pd", PD), NUMBER("type", 2, 1) }, .source = "MW($pd, $type)",
	  .run = python_make_plain);
LIFE_OF(MW, MW, "mw", 1030, "$mw.rkey, $mw.handle, $mw.type");
PYTHON_OP(MWBindInfo, "MWBindInfo", 1034, .summary = "describe part of an MR",
	  .makes = KIND_PY_BIND_INFO, .arguments = { USES("mr", MR) },
	  .source = "MWBindInfo($mr, $mr.buf, 64, 4)", .run = python_make_plain);
LIFE_OF(MWBindInfo, BIND_INFO, "info", 1035, "$info.addr, $info.length, str($info)");
PYTHON_OP(MWBind, "MWBind", 1039, .summary = "describe a bind", .makes = KIND_PY_BIND,
	  .arguments = { USES("info", BIND_INFO) }, .source = "MWBind($info, 2)",
	  .run = python_make_plain);
LIFE_OF(MWBind, BIND, "bind", 1040, "str($bind)");

PYTHON_OP(DM, "DM", 1044, .summary = "allocate device memory", .needs = CAP(PYVERBS) | CAP(DM),
	  .makes = KIND_PY_DM, .arguments = { USES("ctx", CONTEXT), NUMBER("length", 64, 256) },
	  .source = "DM($ctx, AllocDmAttr($length))", .run = make_device_memory);
PYTHON_OP(DM_imported, "DM.imported", 1045, .summary = "import it by its handle",
	  .needs = CAP(PYVERBS) | CAP(IMPORT), .makes = KIND_PY_DM,
	  .arguments = { USES("ctx", CONTEXT), USES("dm", DM) },
	  .source = "DM($ctx, handle=$dm.handle)", .run = python_make_imported);
PYTHON_OP(DM_unimport, "DM.unimport", 1046, .summary = "unimport it",
	  .needs = CAP(PYVERBS) | CAP(IMPORT), .arguments = { USES("dm", DM) },
	  .source = "$dm.unimport()", .run = python_call_plainly);
PYTHON_OP(DM_copy_to, "DM.copy_to_dm", 1047, .summary = "write it",
	  .needs = CAP(PYVERBS) | CAP(MAPPED_DM), .arguments = { USES("dm", DM), COPY_ARGUMENTS },
	  .source = "$dm.copy_to_dm($offset, b'x' * $length, $length)", .run = copy);
PYTHON_OP(DM_copy_from, "DM.copy_from_dm", 1048, .summary = "read it",
	  .needs = CAP(PYVERBS) | CAP(MAPPED_DM), .arguments = { USES("dm", DM), COPY_ARGUMENTS },
	  .source = "$dm.copy_from_dm($offset, $length)", .run = copy);
LIFE_OF(DM, DM, "dm", 1049, "$dm.handle");

PYTHON_OP(DmaBuf, "DmaBuf", 1053, .summary = "allocate on a GPU, and export",
	  .makes = KIND_PY_DMABUF,
	  .arguments = { NUMBER("length", 64, 4 * PAGE_BYTES), NUMBER("gpu", 2, 0),
			 NUMBER("gtt", 1, 0) },
	  .source = "DmaBuf($length, $gpu, $gtt)", .run = python_make_plain);
LIFE_OF(DmaBuf, DMABUF, "dmabuf", 1054, "$dmabuf.fd, $dmabuf.drm_fd, $dmabuf.map_offset");

PYTHON_OP(DMAHandle, "DMAHandle", 1058, .summary = "allocate a DMA handle",
	  .needs = CAP(PYVERBS) | CAP(DMAH), .makes = KIND_PY_DMAH,
	  .arguments = { USES("ctx", CONTEXT), NUMBER("mask", 3, 2) },
	  .source = "DMAHandle($ctx, DmaHandleInitAttr($mask))", .run = python_make_plain);
LIFE_OF(DMAHandle, DMAH, "dmah", 1059, "str($dmah)");

PYTHON_OP(Buf, "Buf", 1063, .summary = "allocate a provider buffer", .makes = KIND_PY_BUF,
	  .arguments = { USES("pd", PD), NUMBER("size", 30, 2 * PAGE_BYTES) },
	  .source = "Buf($pd, $size)", .run = python_make_plain);
LIFE_OF(Buf, BUF, "buf", 1064, "$buf.addr, $buf.size");
