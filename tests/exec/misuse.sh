#!/bin/bash
# The mistakes that applications make: each is the one finding, and the same code done right is quiet.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

build_application misuse "$root/tests/exec/misuse.c" -lrdmacm

while read -r scenario title; do
	for provider in mlx5 rxe; do
		exits 0 verbsfuzz exec --provider $provider ./misuse "$scenario"
		[[ ! -s stderr ]] || fail "$scenario on $provider is not quiet"
		exits 1 verbsfuzz exec --provider $provider --json ./misuse "$scenario" wrong
		# shellcheck disable=SC2016 # jq expands it
		json --arg title "$title" '[.findings[].title] == [$title]'
		[[ ! $title =~ stale|dead|released\ MR|after\ close ]] || json '.findings[0] | .found and .made and .released'
	done
done <<EOF
unmapped pinned memory: work through a stale MR in post
advised pinned memory: work through a stale MR in post
remapped pinned memory: work through a stale MR in post
attached pinned memory: work through a stale MR in post
lowered pinned memory: work through a stale MR in post
freed pinned memory: work through a stale MR in post
trimmed pinned memory: work through a stale MR in post
partly pinned memory: work through a stale MR in post
hooked pinned memory: memory unmapped while registered in hooked
dead_lkey keys: work with a dead lkey in post
dead_rkey keys: work with a dead rkey in post
dead_object kernel objects: use of a released MR in dead_object
dead_descriptor descriptors: use after close in dead_descriptor
overrun completions: CQ overrun in new_qp
child_destroys kernel objects: child destroys its parent's CQ in child_destroys
child_posts kernel objects: child posts to its parent's QP in post_receive
changed completions: buffer changed while work owns it in post
freed_receive completions: buffer released while work owns it in freed_receive
early_ah completions: address handle released while work owns it in early_ah
undrained completions: QP on an SRQ destroyed before it is drained in destroy_qp
unacknowledged hang: CQ destroyed with an unacknowledged event in destroy_qp
channel descriptors: completion channel left at exit in channel
list heap: device list left at exit in list
cm_id kernel objects: cm id left when its channel is closed in cm_id
gem_handle kernel objects: GEM handle left when its GPU is closed in gem_handle
EOF
