/* Names the library's functions from the running executable's symbol table. */
#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "seam/stack.h"
#include "seam/state/library.h"

struct symbol {
	uintptr_t start;
	size_t size;
	const char *name;
};

static struct symbol *symbols;
static size_t symbol_count;

/* Aliases sort with the shortest name first, which is the public one. */
static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (int)strlen(a->name) - (int)strlen(b->name) ?: strcmp(a->name, b->name);
}

static int note_load_bias(struct dl_phdr_info *object, size_t size, void *bias)
{
	(void)size;
	*(uintptr_t *)bias = object->dlpi_addr;
	return 1; /* the executable comes first */
}

/* "__pyx_pf_7pyverbs_2mr_2MR_10write" is "MR.write". A scope has its length before it, and a method
 * a serial number. */
static const char *name_in_python(const char *name)
{
	const char *at = strncmp(name, "__pyx_", strlen("__pyx_")) ? NULL :
								     strstr(name, "_7pyverbs_"),
		   *scopes[2] = {};
	int lengths[2] = {};
	char *rest;

	if (!at)
		return name;
	for (at++;; at = rest + lengths[1] + 1) {
		size_t length = strtoul(at, &rest, 10);

		if (!length || *rest == '_' || length >= strlen(rest) || rest[length] != '_')
			break;
		scopes[0] = scopes[1], lengths[0] = lengths[1];
		scopes[1] = rest, lengths[1] = (int)length;
	}
	if (strstr(name, "_tp_dealloc_"))
		return text_of("%s.__dealloc__", rest);
	if (!strcmp(rest, "__get__"))
		return text_of("%.*s.%.*s", lengths[0], scopes[0], lengths[1], scopes[1]);
	return text_of("%.*s.%s", lengths[1], scopes[1], rest);
}

static void read_table(const char *image, const Elf64_Shdr *table, const Elf64_Shdr *strings)
{
	const Elf64_Sym *entries = (const Elf64_Sym *)(image + table->sh_offset);
	size_t count = table->sh_size / sizeof(*entries);
	uintptr_t bias = 0;

	dl_iterate_phdr(note_load_bias, &bias);
	symbols = calloc(count, sizeof(*symbols));
	if (!symbols)
		return;
	for (size_t i = 0; i < count; i++) {
		uintptr_t start = bias + entries[i].st_value;

		if (ELF64_ST_TYPE(entries[i].st_info) == STT_FUNC && library_holds(start))
			symbols[symbol_count++] = (struct symbol){
				start, entries[i].st_size,
				name_in_python(image + strings->sh_offset + entries[i].st_name)
			};
	}
	qsort(symbols, symbol_count, sizeof(*symbols), compare_symbols);
}

/* The image stays mapped, because the names point into it. */
__attribute__((constructor)) static void load_symbols(void)
{
	int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
	const char *image = MAP_FAILED;
	const Elf64_Shdr *sections;
	const Elf64_Ehdr *header;
	struct stat status;

	if (fd < 0)
		return;
	if (!fstat(fd, &status))
		image = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (image == MAP_FAILED)
		return;
	header = (const Elf64_Ehdr *)image;
	sections = (const Elf64_Shdr *)(image + header->e_shoff);
	for (unsigned int i = 0; i < header->e_shnum && !symbols; i++)
		if (sections[i].sh_type == SHT_SYMTAB)
			read_table(image, &sections[i], &sections[sections[i].sh_link]);
}

const char *symbol_name(uintptr_t pc)
{
	size_t low = 0, high = symbol_count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (symbols[middle].start + symbols[middle].size <= pc)
			low = middle + 1;
		else
			high = middle;
	}
	return low < symbol_count && symbols[low].start <= pc ? symbols[low].name : "?";
}
