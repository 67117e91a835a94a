#!/bin/bash
# No more than three object files need one another in a circle.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

# `exec` defines some of libc's functions, but whoever calls one means libc's.
nm -D --defined-only "$(cc -print-file-name=libc.so.6)" | sed 's/.* //; s/@.*//' >libc

# large_circles OBJECT...: a line for each file that is in one.
large_circles() {
	nm -A -g "$@" | awk '
		function visit(file,   i, next_file) {
			for (i = 1; i <= uses[file]; i++) {
				next_file = home[used[file, i]]
				if (next_file != "" && !((start, next_file) in reaches)) {
					reaches[start, next_file]
					visit(next_file)
				}
			}
		}
		NR == FNR { libc[$1]; next }
		$NF in libc || $NF ~ /^__/ { next }
		{ file = $1; sub(/:.*/, "", file); files[file] }
		$(NF - 1) == "U" { used[file, ++uses[file]] = $NF; next }
		{ home[$NF] = file }
		END {
			for (start in files)
				visit(start)
			for (file in files) {
				size = 0
				for (other in files)
					size += (file, other) in reaches && (other, file) in reaches
				if (size > 3)
					print file " is in a circle of " size
			}
		}' libc -
}

for program in libexec/runner libexec/runner-real targets/all_fuzzer libexec/{libverbsfuzz-preload.so,kernel-server} bin/verbsfuzz; do
	mapfile -t objects < <(ninja -C "$build" -t query "$program" | sed -n "s|^ *\(CMakeFiles/.*\.c\.o\)$|$build/\1|p")
	((${#objects[@]} > 40)) || fail "$program has only ${#objects[@]} object files"
	exits 0 large_circles "${objects[@]}"
	[[ ! -s stdout ]] || fail "$program has a circle"
done

for size in 3 4; do
	for ((i = 0; i < size; i++)); do
		echo "void f$(((i + 1) % size))(void); void f$i(void) { f$(((i + 1) % size))(); }" | cc -c -x c - -o "$size-$i.o"
	done
	exits 0 large_circles "$size"-*.o
	(($(wc -l <stdout) == (size > 3 ? size : 0))) || fail "a circle of $size was misjudged"
done
