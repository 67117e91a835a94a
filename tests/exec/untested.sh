#!/bin/bash
# `exec` says what it could not check, and leaves no process behind.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

build_application application "$root/tests/exec/application.c"
exits 3 verbsfuzz exec true
has stderr "never looks for a device"
exits 3 verbsfuzz exec --sweep false
has stderr "fails before its first fault point"

exits 0 verbsfuzz exec --json ./application bare-exit
has stderr "skipped the leak check"
json '.checked_for_leaks == false'
exits 0 verbsfuzz exec --json ./application
json '.checked_for_leaks'
exits 0 verbsfuzz exec --fail ioctl:999 ./application
has stderr "never fired"

# The program can write no file, or cleans the temporary folder.
exits 3 verbsfuzz exec bash -c 'trap "" XFSZ; ulimit -f 0; exec ./application &>/dev/null'
has stderr "could not write"
mkdir tmp
TMPDIR=$PWD/tmp exits 3 verbsfuzz exec sh -c './application leak-pd; rm -r tmp/*'

# Ctrl-C of a sweep, at which a grandchild that ignores it is running
cat >wrapper <<'END'
[[ -e crashed ]] || { ./application crash-on-error; (($? != 134)) || touch crashed; exit; }
(trap '' INT TERM && exec setsid sleep 1000) &
echo $! >grandchild
wait
END
set -m
verbsfuzz exec --sweep bash wrapper >stdout 2>stderr &
eventually test -s grandchild
kill -INT $!
wait $! && fail "an interrupted sweep passed"
has stdout interrupted
has stdout "crash"
has_ended "$(cat grandchild)" || fail "a grandchild is left"
