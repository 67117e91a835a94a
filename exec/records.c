/* What a process tells the command. */
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "exec/gate.h"

/* A line is written at once, so that those of two processes never mix. It needs no heap. */
static struct {
	char text[64 << 10];
	size_t used;
} line;

PRINTF_LIKE(1, 2) static void add(const char *format, ...)
{
	size_t room = sizeof(line.text) - line.used;
	va_list arguments;
	size_t length;

	va_start(arguments, format);
	length = vsnprintf(line.text + line.used, room, format, arguments);
	va_end(arguments);
	line.used += MIN(length, room - 1);
}

static void add_text(const char *key, const char *text)
{
	add(",\"%s\":\"", key);
	for (const unsigned char *at = (const unsigned char *)text; *at; at++)
		add(*at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
	add("\"");
}

static void add_stack(const char *key, const struct stack *stack)
{
	char program[PATH_MAX] = "";

	if (readlink("/proc/self/exe", program, sizeof(program) - 1) < 0)
		program[0] = '\0';
	add(",\"%s\":[", key);
	for (unsigned int i = 0; i < stack->depth; i++) {
		struct link_map *module = NULL;
		Dl_info symbol = {};

		dladdr1(to_pointer(stack->frames[i]), &symbol, (void **)&module, RTLD_DL_LINKMAP);
		add("%s{\"offset\":%lu", i ? "," : "",
		    stack->frames[i] - (module ? module->l_addr : 0));
		add_text("module", !module ? "?" : *module->l_name ? module->l_name : program);
		if (symbol.dli_sname)
			add_text("function", symbol.dli_sname);
		add("}");
	}
	add("]");
}

static void begin(const char *kind)
{
	line.used = 0;
	add("{\"record\":\"%s\"", kind);
}

static void finish(void)
{
	char path[PATH_MAX];
	int fd;

	add("}\n");
	snprintf(path, sizeof(path), "%s/records", exec_folder);
	fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
	if (fd >= 0)
		errno = ENOSPC; /* if only a part is written */
	if (fd < 0 || write(fd, line.text, line.used) != (ssize_t)line.used)
		board->lost = errno;
	close(fd);
}

void record_finding(const struct finding *finding)
{
	begin("finding");
	add_text("kind", finding_kinds[finding->kind].id);
	add_text("text", finding->subject ?: "");
	add_text("detail", finding->detail);
	add_stack("found", &finding->at);
	if (finding->made)
		add_stack("made", &finding->made->stack);
	if (finding->released)
		add_stack("released", &finding->released->stack);
	finish();
}

void record_here(const char *kind, const char *text)
{
	struct stack stack;

	stack_unwind(&stack);
	begin(kind);
	add_text("text", text);
	add_stack("found", &stack);
	finish();
}

void record_point(const struct fault_point *point)
{
	char text[40];

	snprintf(text, sizeof(text), "%s:%u=%s", fault_kind_name(point->kind), point->nth,
		 error_name(point->injected ?: point->errors[0]));
	if (point->injected) {
		record_here("fault", text);
	} else if (board->lists_points) {
		begin("point");
		add_text("text", text);
		finish();
	}
}

void record_trace(const char *text)
{
	/* A fault's line ends with the function that it is in, which symbol_name() cannot tell. */
	const char *unnamed = strstr(text, " in " UNNAMED);
	char *known = strndupa(text, unnamed ? (size_t)(unnamed - text) : strlen(text));

	begin("trace");
	add_text("text", known);
	finish();
}
