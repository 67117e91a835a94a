#!/bin/bash
# Of a shared host's kernel reports, only ours are findings. The runner is a script here.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

mkdir -p bin libexec programs
cp "$build/bin/verbsfuzz" bin
cat >libexec/runner-real <<'END'
#!/bin/bash
while read -r request; do
	[[ $request != *'"open"'* ]] || { echo '{"release":"6.12","bus_address":"0000:3b:00.0"}' >&0 && continue; }
	echo "{\"findings\":[],\"calls\":1,\"checked_for_leaks\":true,\"kernel_log\":\"$(head -n 1 logs)\"}" >&0
	sed -i 1d logs
done
END
chmod +x libexec/runner-real

# warning PROCESS FUNCTION
warning() {
	printf 'WARNING: CPU: 0 PID: 9 at a.c:1 %s+0x1/0x9\\nCPU: 0 PID: 9 Comm: %s\\nRIP: 0010:%s+0x1/0x9\\n' "$2" "$1" "$2"
}
cat >logs <<END
$(warning postgres theirs)
$(warning postgres theirs)$(warning runner-real ours)
$(warning runner-real refcount_warn_saturate)Call Trace:\\n ? stale+0x1/0x9\\n caller+0x1/0x9\\n
INFO: task runner-real:9 blocked for more than 120 seconds.\\n
DMAR: [DMA Write NO_PASID] Request device [5e:00.0] fault addr 0x1000\\n
DMAR: [DMA Write NO_PASID] Request device [3b:00.0] fault addr 0x1000\\n
NVRM: Xid (PCI:0000:17:00): 31, pid=9, name=runner-real, Ch 00000008\\n
END
for n in {1..7}; do
	echo "memory(size=$n)" >"programs/$n.vf"
done
exits 1 bin/verbsfuzz run --backend real --json programs
json '[.results[].findings | map(.title | ltrimstr("kernel: "))] == [[], ["warning in ours"], ["warning in caller"],
	["stall in the kernel"], [], ["IOMMU fault in the kernel"], ["GPU fault in the kernel"]]'
