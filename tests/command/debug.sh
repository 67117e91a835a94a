#!/bin/bash
# gdb stops where the failing call enters the library, with its source, and then at the finding.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

printf '%s\n' 'provider rxe' 'ctx = ibv_open_device()' 'ibv_alloc_pd(ctx)' 'ibv_alloc_pd(ctx) fail ioctl:1 -> ok' >program.vf
exits 0 verbsfuzz debug program.vf --batch -ex 'print current->index' -ex list -ex continue -ex continue \
	-ex 'print finding->title'
has stdout "\$1 = 2"
has stdout 'libibverbs/verbs.c'
has stdout 'alloc_pd(context)'
has stdout 'seam_note_failure'
has stdout "\$2 = \"results: not the stated result"

exits 3 verbsfuzz debug "$root/corpus/mr/retry.vf"
has stderr 'gives no finding'
exits 2 verbsfuzz debug
