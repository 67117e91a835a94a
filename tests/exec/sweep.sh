#!/bin/bash
# `exec --sweep` finds what only an error path does, and says how to replay it.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

build_application register "$root/examples/register.c"
exits 0 verbsfuzz exec ./register
exits 1 verbsfuzz exec --sweep ./register
has stdout "dma-buf left at exit in allocate_buffer"
fault=$(grep -om 1 -- '--fail [^ ]*' stdout)
# shellcheck disable=SC2086 # an option and its value
exits 1 verbsfuzz exec $fault ./register
has stderr "dma-buf left at exit in allocate_buffer"

# Once it is mended, every error path is a clean exit with an error status.
sed 's|return -1; /\* the bug.*|return close(fd), -1;|' "$root/examples/register.c" >mended.c
build_application mended mended.c
exits 0 verbsfuzz exec --sweep ./mended

build_application application "$root/tests/exec/application.c"
may_find verbsfuzz exec --sweep --json ./application exit-on-error
json 'all(.findings[].title; test("^(crash|hang)") | not)'
exits 1 verbsfuzz exec --sweep --json ./application crash-on-error
json '[.findings[].title | select(startswith("crash"))] == ["crash: SIGABRT in register_memory"]'
exits 1 verbsfuzz exec --sweep --timeout 1 --json ./application hang-on-error
json '[.findings[] | select(.check == "hang" and (.fail | startswith("ioctl"))).title] == ["hang: no exit after a fault in register_memory"]'
