#!/bin/bash
# `report` groups by cause, its fixes apply, and what a user wrote stays text in every output.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

a_finding 'null dereference'
other=$finding
a_finding '^results: '
markup='<img src=x onerror=alert(1)>&"]]>'
mkdir -p "out$markup/findings/"{"a$markup",b,c} empty/findings
for name in "a$markup" b; do
	{ echo "# </pre><script>alert(2)</script> $markup" && cat "$finding/program.vf"; } \
		>"out$markup/findings/$name/program.vf"
done
cp "$other/program.vf" "out$markup/findings/c"
exits 2 verbsfuzz report --out report "out$markup"
has stderr "no readable finding.json"
for folder in "out$markup"/findings/*; do
	exits 1 verbsfuzz run --json "$folder"
	jq '.results[0].findings[0] + {format: 1}' stdout >"$folder/finding.json"
done
printf '{"seconds":%d,"coverage":%d}\n' 1 100 2 300 >"out$markup/progress.jsonl"

exits 1 verbsfuzz report --out report "out$markup"
has stdout "2 causes"
for text in '<svg' "${title##* }" 'Edges covered' 'script&#62;alert(2)'; do
	has report/report.html "$text"
done
exits 0 python3 - "$known" "${other##*/}" <<'EOF'
import html.parser, json, sys, xml.etree.ElementTree

class Page(html.parser.HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("img", "script", "link", "iframe"), tag
        assert all(name != "href" or value.startswith("#") for name, value in attributes)

Page().feed(open("report/report.html").read())
assert len(xml.etree.ElementTree.parse("report/junit.xml").findall(".//failure")) == 2
sarif = json.load(open("report/report.sarif"))
assert sarif["version"] == "2.1.0"
run = sarif["runs"][0]
assert {result["ruleId"] for result in run["results"]} == set(sys.argv[1:])

# GitHub shows a stack only as a code flow, and the program only as a rule's help.
assert all("provider mlx5" in rule["help"]["markdown"] for rule in run["tool"]["driver"]["rules"])
crash = next(result for result in run["results"] if result["ruleId"] == sys.argv[2])
assert crash["codeFlows"][0]["threadFlows"][0]["locations"]
assert crash["partialFingerprints"]["primaryLocationLineHash"]
assert not crash["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].startswith("/")
EOF

# The mail is a program, and so is a reply that quotes it.
sed '/^====/q' report/report.txt >mail
sed 's/^/> /' mail >reply
for pasted in mail reply; do
	exits 1 verbsfuzz run --json $pasted
	json '.results[0].findings[0].known'
done

# Crash files, alone or in a folder
mkdir crashes
verbsfuzz show --binary "$finding" >crashes/crash-1
verbsfuzz show --binary "$other" >crashes/crash-2
exits 1 verbsfuzz report crashes/crash-1
has verbsfuzz-report/report.txt "$title"
exits 1 verbsfuzz report --out both crashes
has stdout "2 causes"

exits 0 verbsfuzz report empty
has empty/report/junit.xml 'failures="0"'
exits 2 verbsfuzz report absent
