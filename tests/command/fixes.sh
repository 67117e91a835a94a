#!/bin/bash
# The fix in a report's mail applies as it stands.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_fixes
exits 1 verbsfuzz report --out report "$root/reproducers/uar-map-failure/program.vf"
has report/report.txt "Subject: "
exits 0 patch --dry-run -p1 -d "$(configured RDMA_CORE_SOURCE)" -i "$PWD/report/report.txt"
