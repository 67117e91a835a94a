#!/bin/bash
# Help, the lists, and mistakes on the command line.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

exits 2 verbsfuzz
for command in $(verbsfuzz --help | awk '/^  [a-z]/ { print $1 }'); do
	exits 0 verbsfuzz "$command" --help
	has stdout "Usage: verbsfuzz $command"
done
exits 2 verbsfuzz swep
has stderr "did you mean 'sweep'?"
exits 2 verbsfuzz fuzz --tiem 1
has stderr "did you mean '--time'?"
exits 2 verbsfuzz fuzz --time -1
exits 2 verbsfuzz fuzz --target mrs
has stderr "did you mean 'mr'?"
exits 2 verbsfuzz run
[[ ! -e verbsfuzz-out ]] || fail "bad usage made an output folder"

exits 2 verbsfuzz run --risky "$root/corpus"
exits 0 verbsfuzz ops ibv_reg_mr
has stdout "REMOTE_READ"
exits 2 verbsfuzz ops ibv_regmr
exits 0 verbsfuzz ops --settings
has stdout "env MLX5_CQE_SIZE="
