/* junit.xml: a failed test for each cause. */
#include "cli/markup.h"
#include "cli/report/report.h"

void write_junit(FILE *out, const json_object *report)
{
	int count = (int)json_count(json_get(report, "causes"));
	json_object *cause;

	markup(out,
	       "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"verbsfuzz\" tests=\"%d\" failures=\"%d\" errors=\"0\">\n",
	       MAX(count, 1), count);
	if (!count)
		fputs("<testcase classname=\"verbsfuzz\" name=\"no finding\"/>\n", out);
	for_each_element(cause, json_get(report, "causes")) {
		const json_object *finding = json_at(json_get(cause, "findings"), 0);

		markup(out,
		       "<testcase classname=\"verbsfuzz.%s\" name=\"%s\">\n<failure type=\"%s\" message=\"%s\">%s\n%s/program.vf:\n%s</failure>\n</testcase>\n",
		       json_text(cause, "severity"), json_text(cause, "name"),
		       json_text(finding, "check"), json_text(cause, "summary"),
		       json_text(finding, "report"), json_text(finding, "folder"),
		       json_text(finding, "program"));
	}
	fputs("</testsuite>\n</testsuites>\n", out);
}
