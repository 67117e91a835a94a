#!/bin/bash
# The real backend on this host, with a made-up sysfs and a stand-in for the CUDA driver.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

export SYSFS_PATH=$scratch/sys LD_LIBRARY_PATH=$build/tests
mkdir sys programs
exits 3 verbsfuzz run --backend real "$root/corpus"
has stderr "--backend vm"
exits 2 verbsfuzz run --device mlx5_0 "$root/corpus"
exits 2 verbsfuzz run --backend real --accel kvm "$root/corpus"
exits 2 verbsfuzz diff "$root/corpus"
exits 3 verbsfuzz run --backend real --gpu card9 "$root/corpus"
has stderr "no GPU 'card9'"
exits 0 verbsfuzz doctor --json
json '(.checks[] | select(.name == "RDMA device") | .ok == false and (.remedy | test("backend vm")))
	and (.cannot_confirm | index("ibv_reg_mr")) and (.can_confirm | index("memory"))'

printf 'fd = cuda_alloc(size=5000) -> ok\nlseek(fd) -> ok\ndma_heap_alloc() -> ok\n' >programs/a.vf
printf 'ctx = ibv_open_device() -> ok\nmemory(size=2M) -> ok\nmemory(size=8M) -> ok\n' >programs/b.vf
real=(verbsfuzz run --backend real --json)
exits 0 "${real[@]}" --gpu cuda --max-memory 8 programs
json '.results[0].skipped == [] and [.results[1].skipped[].line] == [1, 3]
	and (.results[1].skipped[1].reason | test("cap"))'
[[ ! -e verbsfuzz-replay ]] || fail "a clean replay left its journal"

# CUDA that fails is named, with its call and its code, and is never the library's fault.
exits 3 "${real[@]}" --gpu cuda:2 programs/a.vf
has stderr "exports no dma-buf"
exits 3 "${real[@]}" --gpu cuda:3 programs/a.vf
has stderr "cuMemAlloc_v2() gave CUDA_ERROR_OUT_OF_MEMORY (2)"
exits 0 "${real[@]}" --gpu cuda:4 programs
json '.results[0].skipped[0].reason | test("cuMemGetHandleForAddressRange.*OUT_OF_MEMORY")'
exits 1 "${real[@]}" --timeout 1 --gpu cuda:1 programs
json '[.results[].findings[].title] == ["hang: no return in cuda_alloc"] and .programs == 2'

is_asleep() {
	ps -o stat= -p "$1" | grep -q ^S
}

# A program whose process dies is a finding, and the replay goes on.
"${real[@]}" --gpu cuda:1 --out ended programs >stdout 2>stderr &
tool=$!
eventually grep -qs a.vf ended/journal.jsonl
eventually pgrep -P "$(pgrep -P "$tool")" >child
eventually is_asleep "$(cat child)"
kill -9 "$(cat child)"
wait "$tool" && fail "a process that died was not reported"
json '[.results[].findings[].title] == ["sanitizer: end of the process in cuda_alloc"] and .programs == 2'

# A killed replay leaves no process, names the program, and resumes.
mv programs/a.vf programs/c.vf
"${real[@]}" --gpu cuda:1 --out out programs >/dev/null 2>&1 &
tool=$!
eventually grep -qs c.vf out/journal.jsonl
runner=$(pgrep -P "$tool")
eventually pgrep -P "$runner" >child
kill -9 "$tool"
eventually has_ended "$runner" "$(cat child)"
cp -r out crashed
exits 0 "${real[@]}" --gpu cuda --max-memory 8 --out out --resume programs
has stderr "ended while it ran programs/c.vf"
json '.programs == 2 and .skipped_calls == 1' # b.vf's result is from before the cap

# If the host has restarted since, that program is the finding.
sed -i 's/"boot":"[^"]*"/"boot":"another"/' crashed/journal.jsonl
exits 1 "${real[@]}" --gpu cuda --out crashed --resume programs
json '[.results[].findings[].title] == ["kernel: restart in the host"]'
cmp crashed/kernel/*/program.vf programs/c.vf
exits 0 "${real[@]}" --gpu cuda --out crashed programs
[[ -s crashed/journal.1.jsonl ]] || fail "the earlier journal is lost"

mkdir -p sys/class/infiniband_verbs/uverbs99 sys/class/infiniband/nic0/ports/1
echo nic0 >sys/class/infiniband_verbs/uverbs99/ibdev
echo '4: ACTIVE' >sys/class/infiniband/nic0/ports/1/state
exits 3 "${real[@]}" programs
has stderr "/dev/infiniband/uverbs99 is missing"
exits 3 "${real[@]}" --device nic1 programs
has stderr "no RDMA device 'nic1'"
exits 0 verbsfuzz doctor
has stdout "/dev/infiniband/uverbs99, a port is active"
