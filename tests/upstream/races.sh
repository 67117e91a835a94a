#!/bin/bash
# Races that are planted are swept for, shrunk, replayed and reported. Only the fixes quiet TSan's own.
# Slow: it makes two builds.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

mapfile -t folders < <(needing_tsan)
fixed=()
for folder in "${folders[@]}"; do
	! fires "$folder" || fixed+=("$folder")
done
printf '%s\n' 'T1: ibv_get_device_list()' 'T2: ibv_get_device_list()' >lists.vf
may_find verbsfuzz run --json --sanitizer thread lists.vf "$root"/corpus/threads/{objects,traffic,events,cm,amdgpu}.vf
json 'all(.results[].findings[]; .check != "sanitizer")'
json 'any(.results[].notes[]; .title == "sanitizer: intended race in ibv_dontfork_range")'
exits 2 verbsfuzz fuzz --engine afl --sanitizer thread
has stderr "only with libFuzzer"
exits 0 verbsfuzz sweep "$root/corpus/threads/objects.vf"

cat >planted.sed <<'END'
# file: libibverbs/device.c
/pthread_mutex_\(un\)\?lock(&dev_list_lock)/d
# file: providers/mlx5/verbs.c
/^static void mlx5_lock_cqs(/,/^}/s/send_cq->cqn < recv_cq->cqn/1/
END
build_edited --target runner planted.sed "${fixed[@]}"

# The seed has the two QPs, but no pause between their locks.
exits 1 verbsfuzz sweep --json --out out "$root/corpus/threads/objects.vf"
json '[.findings[].title] == ["locks: deadlock between threads in mlx5_spin_lock"]'
json '[.findings[0].turns[] | select(.does == "waits").stack | length > 0] | .[-2:] == [true, true]'
finding=$(jq -r '.findings[0].folder' stdout)
[[ $(grep -c pause "$finding/program.vf") == 1 ]] || fail "the other pauses were not dropped"
! grep -q '^T[34]' "$finding/program.vf" || fail "the other threads were not dropped"
for form in program.vf input.bin report.txt; do
	exits 1 verbsfuzz run "$finding/$form"
	has stdout "deadlock between threads in mlx5_spin_lock"
done
exits 1 verbsfuzz report out
has out/report/report.html "<title>thread T2</title>"

exits 1 verbsfuzz run --json --sanitizer thread lists.vf
json '.results[0].findings | any(.title == "sanitizer: data race in ibv_get_device_list" and (.rival.stack | length > 0))'

# What two threads that open a device still show is the race that was planted.
((${#fixed[@]})) || exit 0
may_find verbsfuzz run --json --sanitizer thread "${fixed[@]}"
json 'all(.results[].findings[]; .check != "sanitizer" or (.rival.stack | tostring | contains("ibv_get_device_list")))'
