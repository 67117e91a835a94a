#!/bin/bash
# Ordinary programs under `exec`: each mistake is reported, and a careful program is left alone.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

build_application application "$root/tests/exec/application.c"
build_application sanitized "$root/tests/exec/application.c" -fsanitize=address
build_application loader "$root/tests/exec/loader.c" -Wl,--as-needed

for provider in mlx5 rxe; do
	for mode in careful threads fork write; do
		exits 0 verbsfuzz exec --provider $provider ./application $mode
		[[ ! -s stderr ]] || fail "$mode on $provider is not quiet"
	done
	has stdout success
	exits 0 verbsfuzz exec --provider $provider ./loader
	has stdout $provider
done
exits 0 verbsfuzz exec ./sanitized write
exits 0 verbsfuzz exec ./application write-elsewhere
has stdout "retry counter exceeded"

while read -r mode title; do
	for program in application sanitized; do
		exits 1 verbsfuzz exec ./$program "$mode"
		has stderr "$title"
		has stderr application.c:
	done
done <<EOF
leak-pd kernel objects: PD left at exit in main
close-early kernel objects: PD left when its context is closed in main
leak-dmabuf descriptors: dma-buf left at exit in use_gpu
leak-handle kernel objects: GEM handle left at exit in use_gpu
close-twice descriptors: double close in use_gpu
free-registered pinned memory: memory freed while registered in use_memory
unmap-registered pinned memory: memory unmapped while registered in use_memory
EOF

exits 0 verbsfuzz exec --error-exitcode 0 ./application close-handle-twice
has stderr "in use_gpu"

exits 7 verbsfuzz exec ./application exit-7
exits 42 verbsfuzz exec --error-exitcode 42 ./application leak-pd
exits 9 verbsfuzz exec --gpu none --error-exitcode 0 ./application
exits 1 verbsfuzz exec --json ./application leak-dmabuf
json '.findings | length == 1'

printf '\xef\xbb\xbf# ours to fix\r\n\r\n\tStack:\tuse_g*\r\n' >suppressions
exits 0 verbsfuzz exec --suppressions suppressions ./application leak-dmabuf
exits 1 verbsfuzz exec --suppressions suppressions ./application leak-pd
echo 'title: *left at exit in main' >>suppressions
exits 0 verbsfuzz exec --suppressions suppressions ./application leak-pd
echo 'leak: main' >>suppressions
exits 2 verbsfuzz exec --suppressions suppressions ./application
has stderr suppressions:5

echo 'int main(void) { return 0; }' | clang -static -x c - -o static
exits 2 verbsfuzz exec ./static
has stderr static
cp application setuid && chmod u+s setuid
exits 2 verbsfuzz exec ./setuid
has stderr setuid
exits 2 verbsfuzz exec ./absent
