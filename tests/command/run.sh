#!/bin/bash
# verbsfuzz run and show, on good input and bad.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

good=$root/corpus/mr/retry.vf
printf 'ctx = ibv_open_device()\nibv_alloc_pd(ctx) -> EBUSY\n' >finding.vf
printf 'ctx = ibv_open_device()\npd = ibv_aloc_pd(ctx)\n' >typo.vf

exits 0 verbsfuzz run --trace "$good"
has stdout "ioctl PD_DESTROY handle=1 -> EBUSY"
has stdout "fault: ioctl:1 fails with EIO"
has stdout "# teardown"

exits 1 verbsfuzz run finding.vf
has stdout "finding.vf:2: results: not the stated result in ibv_alloc_pd"
exits 1 verbsfuzz run --json finding.vf
json '.results[0].findings[0] | .line == 2 and .severity == "medium" and .known == null'

# Bad input is named, and the rest still runs.
exits 2 verbsfuzz run typo.vf missing.vf "$good"
has stderr "typo.vf:2:6: error: unknown call 'ibv_aloc_pd'; did you mean 'ibv_alloc_pd'?"
has stderr "missing.vf: No such file"
has stdout "1 program on the mock"
head -c 2000000 /dev/zero | tr '\0' '\n' >huge.vf
exits 2 verbsfuzz run huge.vf
has stderr "at most 1 MiB"
mkdir empty
exits 2 verbsfuzz run empty

# The host's own settings are hidden.
MLX5_CQE_SIZE=100 exits 0 verbsfuzz run "$root/corpus/buffer/queues.vf"

verbsfuzz show --binary "$good" >input
exits 0 verbsfuzz show input
has stdout "ibv_dereg_mr(mr) fail ioctl:1=EIO"

# A name stays text.
name=$'a "b" $(c)\n\xff.vf'
cp finding.vf "$name"
exits 1 verbsfuzz run --json "$name"
# shellcheck disable=SC2016 # it is meant to stay as it is
json '.results[0].path == "a \"b\" $(c)\n?.vf"'

# Only a failure that the driver can give is injected. mana's cannot fail the destroy of a QP.
printf '%s\n' 'provider mana' 'ctx = ibv_open_device()' 'pd = ibv_alloc_pd(ctx)' 'cq = ibv_create_cq(ctx)' \
	'qp = ibv_create_qp(pd, cq)' 'ibv_destroy_qp(qp) fail ioctl:1' 'ibv_destroy_cq(cq) fail ioctl:1 -> EBUSY' >mana.vf
exits 0 verbsfuzz run mana.vf
has stdout 'mana.vf:6: the fault ioctl:1 never fired: ibv_destroy_qp cannot fail so there'
[[ $(grep -c 'never fired' stdout) == 1 ]] || fail "a CQ cannot be busy"

# A request that the mock has no model of is named.
printf '%s\n' 'provider mlx4' 'ctx = ibv_open_device()' 'pd = ibv_alloc_pd(ctx)' 'mem = memory()' 'gone = memory()' \
	'mr = ibv_reg_mr(pd, mem)' 'munmap(gone)' 'ibv_rereg_mr(mr, mem=gone) -> fails' \
	'ibv_rereg_mr(mr, access=REMOTE_READ)' >emptied.vf
exits 0 verbsfuzz run emptied.vf
has stdout 'has no model for, and refused: a change to an MR that has lost its pages'
