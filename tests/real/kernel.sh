#!/bin/bash
# A kernel's reports become findings. QEMU is a script here, so no real bug is needed: it gives
# each program the next of some made-up logs.
# Slow: it prepares the guest.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_guest
mkdir bin programs
cat >bin/qemu-system-x86_64 <<'END'
#!/bin/bash
echo boot >>boots
while read -r request; do
	[[ $request != *'"open"'* ]] || { echo '{"release":"6.12"}' >&0 && continue; }
	log=$(head -n 1 logs)
	sed -i 1d logs
	[[ $log != silence ]] || continue
	[[ $log != console:* ]] || { printf '%b\r\n' "${log#console:}" >&2 && exit; }
	echo "{\"findings\":[],\"checked_for_leaks\":true,\"kernel_log\":\"$log\"}" >&0
done
END
chmod +x bin/qemu-system-x86_64
PATH=$scratch/bin:$PATH
cat >logs <<'END'
nic0: an ordinary line, with a DEBUG_WORD\n
WARNING: CPU: 0 PID: 9 at lib/one.c:1 one+0x1/0x9\nRIP: 0010:one+0x1/0x9\n
BUG: KASAN: slab-use-after-free in two+0x1/0x9\nRIP: 0010:other+0x1/0x9\n
console:BUG: unable to handle page fault\r\nRIP: 0010:three+0x1/0x9 [nic]\r\nKernel panic
INFO: task runner:9 blocked for more than 120 seconds.\n

BUG kmalloc-64 (Not tainted): Poison overwritten\n
END
for n in 1 2 3 4 5 6; do
	echo "memory(size=$n)" >"programs/$n.vf"
done

exits 1 verbsfuzz run --backend vm --json programs
json '[.results[].findings | map(.title)] == [[], ["kernel: warning in one"],
	["kernel: KASAN report in two"], ["kernel: crash in three"], ["kernel: stall in the kernel"], []]'
json '.last_check.title == "kernel: slab corruption in the kernel"'
has stderr security@kernel.org
(($(wc -l <boots) == 5)) || fail "the guest was not restarted after each finding"
cmp "$(jq -r '.results[3].findings[0].folder' stdout)/program.vf" programs/4.vf

printf '%s\n' '' silence '' >logs
exits 1 verbsfuzz run --backend vm --timeout 1 --json programs/{1,2}.vf
json '[.results[].findings | map(.title)] == [[], ["kernel: stall in the guest"]]'

exits 2 verbsfuzz run --backend vm --kernel absent programs
exits 3 verbsfuzz run --backend vm --kernel programs programs
has stderr "holds no bzImage"
