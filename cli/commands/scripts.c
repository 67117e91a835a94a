/* The subcommands that work on git trees. Each is a script, and this is its help. */
#include "cli/cli.h"

const struct subcommand patches_command = {
	.name = "patches",
	.summary = "write the suggested fixes as a series for git am",
	.usage = "--tree DIR --out OUT [--top N | NAME...] [OPTION...]",
	.help = "Writes the fixes of known findings, worst first, into OUT/rdma-core/ and OUT/libdrm/,\n"
		"each with its reproducer. Their author is your git identity. Nothing is sent.\n\n"
		"  --tree DIR        a tree of rdma-core or libdrm; give it twice for both\n"
		"                    (default for the other: the one that was built)\n"
		"  --out OUT         a new or empty folder, or one that this has written\n"
		"  --top N           only the worst N (default: all but those of unusual reach)\n"
		"  --signoff         add your Signed-off-by, once you have reviewed them\n",
	.options = (const struct option[]){ { "tree", required_argument, NULL, 't' },
					    { "out", required_argument, NULL, 'o' },
					    { "top", required_argument, NULL, 'n' },
					    { "signoff", no_argument, NULL, 's' },
					    {} },
	.is_script = true,
};

const struct subcommand check_command = {
	.name = "check",
	.summary = "test a patch, and list the changed lines that nothing ran",
	.usage = "--tree DIR --base REV [OPTION...]",
	.help = "Builds a copy of the git tree DIR, as it is now and at REV. Sweeps and fuzzes the\n"
		"providers that changed. Reports new findings, the known ones that the change fixes,\n"
		"and the changed lines that nothing ran; those alone give the status 3.\n\n"
		"  --tree DIR        of rdma-core or libdrm; it is only read\n"
		"  --base REV        the commit before the change\n"
		"  --time SECONDS    of fuzzing, in all (default: 40)\n"
		"  --out DIR         for findings and the corpus (default: verbsfuzz-check)\n",
	.options = (const struct option[]){ { "tree", required_argument, NULL, 't' },
					    { "base", required_argument, NULL, 'b' },
					    { "time", required_argument, NULL, 'T' },
					    { "out", required_argument, NULL, 'o' },
					    {} },
	.is_script = true,
};

const struct subcommand bisect_command = {
	.name = "bisect",
	.summary = "find the commit that brought a finding",
	.usage = "--tree DIR [OPTION...] PATH",
	.help = "Runs git bisect on a clone of DIR, building each commit and replaying PATH on it.\n"
		"A commit that does not build, or cannot run the program, is skipped.\n\n"
		"  --tree DIR        a git tree of rdma-core or libdrm; it is only read\n"
		"  --bad REV         a commit that gives the finding (default: HEAD)\n"
		"  --good REV        one that does not (default: go back in growing steps)\n",
	.options = (const struct option[]){ { "tree", required_argument, NULL, 't' },
					    { "bad", required_argument, NULL, 'b' },
					    { "good", required_argument, NULL, 'g' },
					    {} },
	.is_script = true,
};
