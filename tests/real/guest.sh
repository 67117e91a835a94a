#!/bin/bash
# The real backend in the guest, with both choices of libraries, and the mock held to it.
# Slow: it boots the guest.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_guest
confirmed=()
for folder in $(confirmed_on rxe); do
	! fires "$folder" || confirmed+=("$folder")
done
printf 'provider rxe\nctx = ibv_open_device()\nibv_alloc_pd(ctx) -> EBUSY\n' >wrong.vf

exits 1 verbsfuzz run --backend vm --json "$root/corpus" wrong.vf "${confirmed[@]}"
json '.machine | .device == "rxe0" and (.gpus | length) == 1 and (.release | startswith("6.12"))'
json '[.results[] | select(.path | test("/corpus/"))]
	| all(.findings == []) and any(.[].skipped[]; .reason == "this provider lacks the call")'
json '.results[] | select(.path == "wrong.vf") | .findings[0].title | test("not the stated result")'
json '[.results[] | select(.path | test("/reproducers/"))] | length > 2 and all(.findings[0].known)'
json 'any(.results[].findings[] | select(.check == "sanitizer"); .found.stack[0] | test("[.]c:[0-9]"))'

# Faults and ledgers work on libraries that were built without us.
printf 'ctx = ibv_open_device()\nibv_alloc_pd(ctx) fail ioctl:1 -> ok\n' >fault.vf
exits 1 verbsfuzz run --backend vm --libs system --json "$root/corpus" fault.vf "$root/reproducers/context-device-reference"
json '.machine.libraries == "system" and .calls - .skipped_calls > 500'
# In Debian 12's rxe provider, ibv_next_poll() unlocks an empty CQ, and ibv_end_poll() does so again.
json 'all(.results[:-1][].findings[]; .title == "locks: release of a lock that is not held in ibv_poll_cq")'
json '.results[-2] | .findings == [] and .notes[0].check == "results"'
json '.results[-1] | .checked_for_leaks and all(.findings[]; .check == "heap")'

# The guest is killed on the way, and nothing is lost. The last program differs on purpose: the
# guest has one processor, and so one completion vector.
printf 'ctx = ibv_open_device()\nibv_create_cq(ctx, comp_vector=1)\n' >vector.vf
verbsfuzz diff --backend vm --json --out out "$root/corpus" "$root/tests/real/sample" vector.vf \
	>stdout 2>stderr &
tool=$!
eventually grep -qs corpus/drm out/journal.jsonl
pkill -9 -P "$tool" qemu
wait "$tool" && fail "the difference was not reported"
has stderr "the guest ended, and is started again"
json '.compared_calls > 1000 and .kernel_findings == 0 and .bad_inputs == 0'
json '.differences | map([.path, .call, .mock, .device]) == [["vector.vf", 2, "ok", "EINVAL"]]'

verbsfuzz run --backend vm "$root/corpus" >stdout 2>stderr &
tool=$!
eventually pgrep -P "$tool" qemu >guest
kill -9 "$tool"
eventually has_ended "$(cat guest)"
