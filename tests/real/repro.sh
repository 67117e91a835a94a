#!/bin/bash
# The reproducers in C of the findings that the guest has the devices for, on its kernel.
# Slow: it boots the guest.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_guest
need_shared
names=()
for folder in $(confirmed_on rxe); do
	fires "$folder" || continue
	names+=("${folder##*/}")
	build_repro "$folder" "${names[-1]}"
done

cat >all <<EOF
for name in ${names[*]}; do
	LD_LIBRARY_PATH=${shared@Q}/lib LD_PRELOAD=libclang_rt.asan-x86_64.so RDMAV_DRIVERS=rxe \\
		ASAN_OPTIONS=detect_leaks=0:symbolize=0 ./\$name 2>&1 | sed "s/^/\$name: /"
	echo "\$name exits \${PIPESTATUS[0]}"
done
EOF
exits 0 "$root/scripts/in-guest" bash all
for name in "${names[@]}"; do
	grep "^$name: " stdout >"$name.out" || true
	shows_its_bug "$name" "$(sed -n "s/^$name exits //p" stdout)" || fail "$name does not show its bug: $(cat "$name.out")"
done
