#!/bin/bash
# `coverage` tells what ran from what did not, and a sweep adds the error paths.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_default_tree
