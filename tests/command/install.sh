#!/bin/bash
# The .deb works where neither the checkout nor the build folder can be seen.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

exits 0 flock "$build/.lock" cpack --config "$build/CPackConfig.cmake" -B package
exits 0 dpkg-deb --extract package/*.deb installed
has installed/usr/share/man/man1/verbsfuzz.1 minimize
# shellcheck disable=SC2016 # the inner shell expands it
exits 0 bash -c '. installed/usr/share/bash-completion/completions/verbsfuzz
	COMP_WORDS=(verbsfuzz fuzz --eng) COMP_CWORD=2; _verbsfuzz; echo "${COMPREPLY[@]}"'
has stdout --engine

cp "$root/corpus/mr/retry.vf" good.vf
cp "$(find "$root/corpus/pyverbs" -name '*.vf' -print -quit)" python.vf
unshare --map-root-user --mount true || skip "there are no mount namespaces to hide the checkout in"
apart() {
	# shellcheck disable=SC2016 # the inner shell expands them
	unshare --map-root-user --mount sh -c 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" &&
		shift 2 && exec installed/usr/bin/verbsfuzz "$@"' - "$build" "$root" "$@"
}
exits 0 apart fuzz --time 2 --out quiet
exits 1 apart fuzz --no-known --time 10 --seed 1 --out out
exits 1 apart run out/findings
exits 1 apart report out
! is_default_tree || has out/report/report.txt '+++ b/'

# What an installation cannot run is named, and the rest go on.
rm -f installed/usr/*/verbsfuzz/libexec/runner-pyverbs
exits 3 apart run python.vf good.vf
has stderr "python.vf was not tested: this build lacks pyverbs"
has stdout "2 programs"
exits 0 apart exec ibv_devices
has stdout mlx5_0
