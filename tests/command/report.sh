#!/bin/bash
# `report` groups by cause, its fixes apply, and what a user wrote stays text in every output.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_default_tree
markup='<img src=x onerror=alert(1)>&"]]>'
mkdir -p "out$markup/findings/"{"a$markup",b,c} empty/findings
for name in "a$markup" b; do
	{ echo "# </pre><script>alert(2)</script> $markup" && cat "$root/reproducers/uar-map-failure/program.vf"; } \
		>"out$markup/findings/$name/program.vf"
done
cp "$root/reproducers/drm-close-allocation/program.vf" "out$markup/findings/c"
exits 2 verbsfuzz report --out report "out$markup"
has stderr "no readable finding.json"
for folder in "out$markup"/findings/*; do
	exits 1 verbsfuzz run --json "$folder"
	jq '.results[0].findings[0] + {format: 1}' stdout >"$folder/finding.json"
done
printf '{"seconds":%d,"coverage":%d}\n' 1 100 2 300 >"out$markup/progress.jsonl"

exits 1 verbsfuzz report --out report "out$markup"
has stdout "2 causes"
for text in '<svg' mlx5_free_uar 'Edges covered' 'script&#62;alert(2)'; do
	has report/report.html "$text"
done
exits 0 python3 - "$markup" <<'EOF'
import html.parser, json, sys, xml.etree.ElementTree

class Page(html.parser.HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("img", "script", "link", "iframe"), tag
        assert all(name != "href" or value.startswith("#") for name, value in attributes)

Page().feed(open("report/report.html").read())
assert len(xml.etree.ElementTree.parse("report/junit.xml").findall(".//failure")) == 2
sarif = json.load(open("report/report.sarif"))
assert sarif["version"] == "2.1.0"
assert {result["ruleId"] for result in sarif["runs"][0]["results"]} == {"uar-map-failure", "drm-close-allocation"}
EOF

# The mail's fix applies as it stands.
sed '/^====/q' report/report.txt >mail
has mail "Subject: "
exits 0 patch --dry-run -p1 -d "$(default_rdma_core)" -i "$PWD/mail"

exits 0 verbsfuzz report empty
has empty/report/junit.xml 'failures="0"'
exits 2 verbsfuzz report absent
