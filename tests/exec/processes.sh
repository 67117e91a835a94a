#!/bin/bash
# Processes share a host's files, hosts share a fabric, and a death is seen as it would be.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

build_application processes "$root/tests/exec/processes.c"
exits 0 verbsfuzz exec ./processes exporter
has stdout imported
[[ ! -s stderr ]] || fail "an import is not quiet"
exits 0 verbsfuzz exec ./processes canvas
has stdout painted
[[ ! -s stderr ]] || fail "a shared dma-buf is not quiet"

# With no option two commands reach each other. The passive side is killed by the first write.
unset VERBSFUZZ_FABRIC
mkfifo there back
for provider in mlx5 rxe; do
	verbsfuzz exec --provider $provider ./processes passive rc 2>/dev/null &
	exits 0 verbsfuzz exec --provider $provider ./processes active rc -1
	has stdout "retry counter exceeded"
	wait $! || (($? == 137)) || fail "the passive side was not killed"

	verbsfuzz exec --provider $provider ./processes passive uc 2>/dev/null &
	exits 0 verbsfuzz exec --provider $provider ./processes active uc 1
	has stdout success
	wait $! || (($? == 137)) || fail "a write on UC did not arrive"
done

# On another fabric nothing arrives. The bystander makes the two hosts' addresses differ.
VERBSFUZZ_FABRIC=theirs verbsfuzz exec ./processes spin >bystander &
bystander=$!
eventually test -s bystander
verbsfuzz exec --fabric theirs ./processes passive rc 2>/dev/null &
exits 0 verbsfuzz exec --fabric ours ./processes active rc 1
has stdout "retry counter exceeded"
kill $! $bystander
wait

# servers: those of this test, whose copy of the build has a name of its own.
mkdir -p copy/{bin,libexec}
cp "$build/bin/verbsfuzz" copy/bin
cp "$build"/libexec/{kernel-server,libverbsfuzz-preload.so} copy/libexec
servers() {
	pgrep -f "^$PWD/copy/libexec/kernel-server"
}
has_no_server() {
	! servers >/dev/null
}
exits 0 copy/bin/verbsfuzz exec ./processes canvas
eventually has_no_server

copy/bin/verbsfuzz exec sh -c './processes spin; true' >spinner 2>stderr &
eventually test -s spinner
kill -KILL "$(servers)"
wait $! && fail "a run passed without its server"
(($? == 3)) || fail "the death of the server has the wrong status"
has stderr "the kernel server has died"
has_ended "$(cat spinner)" || fail "the program is left spinning"
