#!/bin/bash
# A buffer goes from each exporter to the NIC, and keeps its bytes in every order of release.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

gem() {
	echo "gpu = open_gpu(driver=$1, node=$2)"
	echo "gem = $3"
	echo "fd = drmPrimeHandleToFD(gem) -> ok"
	echo "map = gem_map(gem) -> ok"
}

# With no GPU under it, a second descriptor stands in for the handle.
plain() {
	echo "fd = $1() -> ok"
	echo "gem = dup(fd)"
	echo "map = dmabuf_map(fd) -> ok"
}

declare -A exporters=(
	[amdgpu-vram]=$(gem AMDGPU RENDER "gem_create(gpu, domain=VRAM)")
	[amdgpu-gtt]=$(gem AMDGPU RENDER "gem_create(gpu, domain=GTT)")
	[i915]=$(gem I915 RENDER "gem_create(gpu)")
	[radeon]=$(gem RADEON RENDER "gem_create(gpu, domain=VRAM)")
	[vgem]=$(gem VGEM CARD "drmModeCreateDumbBuffer(gpu)")
	[udmabuf]=$(plain udmabuf_create)
	[heap]=$(plain dma_heap_alloc)
)

# Moves fresh bytes each way, through whichever of the mapping and the MR are left.
exchange() {
	[[ $1 == *map* ]] && echo "cpu_write(map) -> ok"
	if [[ $1 == *mr* ]]; then
		echo "rdma_read(link, local, remote=mr, length=5000) -> ok"
		echo "rdma_write(link, local, remote=mr, offset=8192, remote_offset=4000, length=900) -> ok"
	fi
	[[ $1 != *map* ]] || echo "cpu_read(map) -> ok"
}

# program EXPORTER OBJECT...
program() {
	local left=${*:2} object

	cat <<-EOF
		ctx = ibv_open_device()
		pd = ibv_alloc_pd(ctx)
		cq = ibv_create_cq(ctx)
		qp = ibv_create_qp(pd, cq)
		link = connect(qp)
		mem = memory()
		cpu_write(mem=mem)
		local = ibv_reg_mr(pd, mem)
		${exporters[$1]}
		mr = ibv_reg_dmabuf_mr(pd, fd, offset=4200, length=5000, iova=0x100068, access=LOCAL_WRITE|REMOTE_READ|REMOTE_WRITE) -> ok
	EOF
	exchange "$left"
	for object in "${@:2}"; do
		case $object in
		gem) [[ ${exporters[$1]} == *gpu* ]] && echo "drmCloseBufferHandle(gem) -> ok" || echo "close(gem)" ;;
		fd) echo "close(fd) -> ok" ;;
		map) echo "unmap(map) -> ok" ;;
		mr) echo "ibv_dereg_mr(mr) -> ok" ;;
		esac
		left=${left/$object/}
		exchange "$left"
	done
}

mkdir programs
for exporter in "${!exporters[@]}"; do
	for order in {gem,fd,map,mr}\ {gem,fd,map,mr}\ {gem,fd,map,mr}\ {gem,fd,map,mr}; do
		read -ra objects <<<"$order"
		[[ $order == *gem* && $order == *fd* && $order == *map* && $order == *mr* ]] || continue
		program "$exporter" "${objects[@]}" >"programs/$exporter $order.vf"
	done
done
exits 0 verbsfuzz run --json programs
json '.programs == 7 * 24 and .skipped_calls == 0 and all(.results[]; .checked_for_leaks)'
