/* Picks what a reproducer needs from helpers.inc, by the names that its code uses. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/repro/repro.h"

#define MARK "\n//// "
#define MAX_SGES 200

__asm__(".section .rodata\nrepro_helpers:\n.incbin \"" HELPERS_FILE "\"\n.byte 0\n.previous");
extern const char repro_helpers[];

struct piece {
	const char *names, *text; /* the names end at a newline */
	size_t length;
	bool wanted;
};

/* A name that ends in '*' is a prefix. */
static bool uses(const char *code, size_t size, const char *name, size_t length)
{
	bool is_prefix = name[length - 1] == '*';

	length -= is_prefix;
	for (const char *at = code; (at = memmem(at, code + size - at, name, length)); at++) {
		bool starts = at == code || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');

		if (starts &&
		    (is_prefix || !(isalnum((unsigned char)at[length]) || at[length] == '_')))
			return true;
	}
	return false;
}

static bool uses_piece(const char *code, size_t size, const struct piece *piece)
{
	for (const char *name = piece->names; *name != '\n'; name += *name == ' ') {
		size_t length = strcspn(name, " \n");

		if (uses(code, size, name, length))
			return true;
		name += length;
	}
	return false;
}

void helpers_print(FILE *out, const char *body)
{
	struct piece pieces[MAX_SGES];
	bool in_headers = true;
	size_t count = 0;

	for (const char *at = strstr(repro_helpers, MARK), *end; at; at = *end ? end : NULL) {
		struct piece *piece = &pieces[count++];

		piece->names = at + strlen(MARK);
		piece->text = strchr(piece->names, '\n') + 1;
		end = strstr(piece->text, MARK) ?: strchr(piece->text, '\0');
		piece->length = end - piece->text;
	}
	/* A piece uses only those before it. */
	for (size_t i = count; i--;) {
		pieces[i].wanted = uses_piece(body, strlen(body), &pieces[i]);
		for (size_t later = i + 1; later < count && !pieces[i].wanted; later++)
			pieces[i].wanted =
				pieces[later].wanted &&
				uses_piece(pieces[later].text, pieces[later].length, &pieces[i]);
	}
	fputs("#define _GNU_SOURCE\n", out);
	for (size_t i = 0; i < count; i++) {
		if (!pieces[i].wanted)
			continue;
		in_headers &= !strncmp(pieces[i].text, "#include", strlen("#include"));
		fprintf(out, "%s%.*s", in_headers ? "" : "\n", (int)pieces[i].length,
			pieces[i].text);
	}
	fprintf(out, "\n%s", body);
}

void build_line_print(FILE *out, const char *code)
{
	static const struct {
		const char *header, *arguments;
	} rows[] = {
		{ "\"dmabuf_alloc.h\"", " -I$RDMA_CORE/pyverbs $RDMA_CORE/pyverbs/dmabuf_alloc.c" },
		{ "<xf86drm.h>", " -I/usr/include/libdrm -ldrm" },
		{ "<amdgpu.h>", " -ldrm_amdgpu" },
		{ "<radeon_bo.h>", " -ldrm_radeon" },
		{ "<infiniband/verbs.h>", " -libverbs" },
		{ "<infiniband/mlx5dv.h>", " -lmlx5" },
		{ "<infiniband/mlx4dv.h>", " -lmlx4" },
		{ "<infiniband/manadv.h>", " -lmana" },
		{ "<infiniband/efadv.h>", " -lefa" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (strstr(code, rows[i].header))
			fputs(rows[i].arguments, out);
}
