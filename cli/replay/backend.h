/* The backend that the user chose, and its options. A real one starts with the first program. */
#ifndef CLI_REPLAY_BACKEND_H
#define CLI_REPLAY_BACKEND_H

#include "cli/inputs/inputs.h"

/* clang-format off */
#define BACKEND_OPTIONS                                 \
	{ "backend", required_argument, NULL, 'b' },    \
	{ "libs", required_argument, NULL, 'l' },       \
	{ "device", required_argument, NULL, 'd' },     \
	{ "port", required_argument, NULL, 'p' },       \
	{ "gid-index", required_argument, NULL, 'i' },  \
	{ "gpu", required_argument, NULL, 'g' },        \
	{ "timeout", required_argument, NULL, 'T' },    \
	{ "max-memory", required_argument, NULL, 'm' }, \
	{ "out", required_argument, NULL, 'o' },        \
	{ "risky", no_argument, NULL, 'R' },            \
	{ "resume", no_argument, NULL, 'r' },           \
	{ "kernel", required_argument, NULL, 'k' },     \
	{ "accel", required_argument, NULL, 'a' },      \
	{ "check-slabs", no_argument, NULL, 's' }
/* clang-format on */

#define BACKEND_HELP                                                                            \
	"\nFor real and vm:\n"                                                                  \
	"  --libs WHICH      instrumented (the default), or system for the installed ones\n"    \
	"  --device NAME     the RDMA device (default: the first with an active port);\n"       \
	"                    in the guest, a software provider's name and 0\n"                  \
	"  --port N          its port (default: the first that is active)\n"                    \
	"  --gid-index N     the port's GID (default: RoCE v2 over IPv4, if there is one)\n"    \
	"  --gpu NAME        use only this: cardN, renderDN, a driver, cuda[:N] or none\n"      \
	"  --timeout S       seconds for each program (default: 30)\n"                          \
	"  --max-memory MIB  host and GPU memory for each program (default: 256)\n"             \
	"  --out DIR         for the journal and kernel findings (default: verbsfuzz-replay)\n" \
	"  --resume          keep the results in the journal, and run the rest\n"               \
	"For real:\n"                                                                           \
	"  --risky           also try arguments that are known to make drivers warn\n"          \
	"For vm:\n"                                                                             \
	"  --kernel PATH     a bzImage, a kernel .deb, or a folder with image and modules\n"    \
	"  --accel NAME      tcg (the default) or kvm\n"                                        \
	"  --check-slabs     look for slab corruption after each program, not only the last\n\n"

void backend_take_option(int letter, const char *value);
/* Whether it is a real kernel, the host's or a guest's. */
bool backend_is_real(void);
/* "the mock", "this host" or "the guest" */
const char *backend_noun(void);
/* What a real one's runner chose to use. */
json_object *backend_machine(void);

/* Takes @request, which runs @input, and gives the reply to the caller. */
json_object *backend_run(json_object *request, const struct input *input);
/* Ends the replay, and adds to its @summary. Returns whether the last checks found something. */
bool backend_finish(json_object *summary);

/* guest.c: QEMU's command line for @runner. It lasts as long as the process. */
char *const *guest_command(const char *runner, const char *device, const char *kernel,
			   const char *accelerator);

/*
 * kernel.c: adds a finding to @reply, and returns it, if @log holds a kernel's report of a bug. On
 * a shared @host, which is NULL for the guest, a report must name our process or our device.
 */
json_object *kernel_judge(json_object *reply, const char *log, const json_object *host);
/* Whether @finding may be the kernel's doing, and so a security matter. */
bool kernel_may_be_to_blame(const json_object *finding);

#endif
