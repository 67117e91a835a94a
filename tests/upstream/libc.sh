#!/bin/bash
# The libraries reach no part of libc that the seam should own, other than through it.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

nm -u "$build/libraries.o" | awk '{ print $2 }' |
	grep -Ev '^(__wrap_|_*(asan|ubsan|sanitizer)_|__(start|stop)_|_GLOBAL_)' | sort >used
grep -v '^#' "$root/tests/upstream/libc-allowed" | tr -s ' ' '\n' | sort >allowed
[[ -s used ]] || fail "nm found nothing"
extra=$(comm -23 used allowed)
[[ ! $extra ]] || fail "wrap these in seam/libc/wrap.c, or list them in libc-allowed: $extra"
