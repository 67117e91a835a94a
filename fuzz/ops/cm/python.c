/* CMID of pyverbs, as a synchronous endpoint, and the MRs that are made from one. */
#include "fuzz/ops/python.h"

#include "fuzz/ops/cm/cm.h"

static void make_endpoint(struct step *step)
{
	if (cm_begin(step))
		python_make_plain(step);
}

/* 0x106 is RDMA_PS_TCP, whose module has moved between releases. */
PYTHON_OP(
	CMID, "CMID", 1080,
	.summary = "create an endpoint with a route to 127.0.0.1, and perhaps a QP",
	.reaches = OPENS_DEVICES " " MAKES_PD " " MAKES_QP, .makes = KIND_PY_CMID,
	.arguments = { NUMBER("qp", 1, 0) },
	.imports =
		"from pyverbs.cmid import AddrInfo, CMID\nfrom pyverbs.qp import QPCap, QPInitAttr\n",
	.source = "CMID(AddrInfo(dst='127.0.0.1', dst_service='7471', port_space=0x106), "
		  "QPInitAttr(cap=QPCap()) if $qp else None)",
	.run = make_endpoint);
LIFE_OF(CMID, CMID, "cmid", 1081, "$cmid.dev_name, $cmid.port_num, $cmid.qpn");

#define REGISTRATION(use, op_number, text)                                                    \
	PYTHON_OP(CMID_reg_##use, "CMID.reg_" #use, op_number, .summary = "make an MR " text, \
		  .reaches = "MR", .makes = KIND_PY_MR,                                       \
		  .arguments = { USES("cmid", CMID), SIZE("length") },                        \
		  .source = "$cmid.reg_" #use "($length)", .run = python_make_plain)

REGISTRATION(msgs, 1085, "for messages");
REGISTRATION(read, 1086, "for a peer to read");
REGISTRATION(write, 1087, "for a peer to write");
