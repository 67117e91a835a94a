/* The stacks of the program's calls, as sites (exec/records.h). */
#include <execinfo.h>
#include <link.h>
#include <sys/auxv.h>

#include "exec/client/gate.h"

#define SITE_DEPTH 24

/* The linker's names for where this library starts, and where its code ends. */
extern const char own_start[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
extern const char own_end[] __asm__("__etext") __attribute__((visibility("hidden")));

/* One that has lost its place here is only written again. */
static _Atomic site_t written[1 << 14];

static void add_frame(struct record *record, const char *frame)
{
	struct link_map *module = NULL;
	char program[1024] = "";
	Dl_info symbol = {};

	dladdr1(frame, &symbol, (void **)&module, RTLD_DL_LINKMAP);
	if (module && !*module->l_name)
		RAW(readlink, "/proc/thread-self/exe", program, sizeof(program) - 1);
	record_add(record, "{\"offset\":%lu", (uintptr_t)frame - (module ? module->l_addr : 0));
	record_text(record, "module", !module ? "?" : *module->l_name ? module->l_name : program);
	if (symbol.dli_sname)
		record_text(record, "function", symbol.dli_sname);
	record_add(record, "}");
}

static void write_stack(site_t site, void *const *frames, int count)
{
	struct record record;

	record_begin(&record, "stack");
	record_site(&record, "site", site);
	record_add(&record, ",\"frames\":[");
	for (int i = 0; i < count; i++) {
		record_add(&record, "%s", i ? "," : "");
		add_frame(&record, frames[i]);
	}
	record_add(&record, "]");
	record_finish(&record, exec_folder, board);
}

site_t site_here(void)
{
	/* Two programs may have code at one address, but the kernel gives each its own random
	 * bytes. */
	site_t site = hash_bytes(to_pointer(getauxval(AT_RANDOM)), 16);
	void *frames[2 * SITE_DEPTH];
	int count = backtrace(frames, ARRAY_SIZE(frames)), kept = 0;

	for (int i = 0; i < count && kept < SITE_DEPTH; i++) {
		char *call = (char *)frames[i] - 1;

		if ((uintptr_t)call >= (uintptr_t)own_start && (uintptr_t)call < (uintptr_t)own_end)
			continue;
		frames[kept++] = call;
		site = hash_mix(site, (uintptr_t)call);
	}
	if (atomic_exchange(&written[(site >> 32) % ARRAY_SIZE(written)], site) != site)
		write_stack(site, frames, kept);
	return site;
}

void record_here(const char *kind, const char *text)
{
	site_t site = site_here();
	struct record record;

	record_begin(&record, kind);
	record_text(&record, "text", text);
	record_site(&record, "found", site);
	record_finish(&record, exec_folder, board);
}
