#!/bin/bash
# Threads take the same turns on a real kernel as on the mock.
# Slow: it boots the guest.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_guest
sed 's/^provider .*/provider rxe/' "$root/corpus/threads/objects.vf" >objects.vf
turns='[.results[0].trace[] | [.call, .result, .until, (.events | map(select(test("^(pauses|waits|goes on)"))))]]'
exits 0 verbsfuzz run --json --trace objects.vf
json "$turns | any(.[2])"
jq "$turns" stdout >mock
exits 0 verbsfuzz run --json --trace --backend vm objects.vf
jq "$turns" stdout | diff mock - || fail "the guest took other turns"
