/*
 * The front end for shared libraries that were built without us.
 *
 * Defining malloc() and the rest for the whole process would catch the harness, libc and the
 * sanitizers as well. So this rewrites the global offset tables of the libraries under test, and
 * of no others, to point at the __wrap_ functions. It runs as a constructor, so it works the same
 * whether it is linked in or named in LD_PRELOAD.
 */
#include "seam/state/library.h"

#include <dlfcn.h>

#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/libc/wrap.h"

#define MAX_LIBRARIES 64

struct library {
	uintptr_t base;
	struct range text, data;
	struct range sealed; /* of the data: what the loader made read-only */
};

static struct library libraries[MAX_LIBRARIES];
static size_t library_count;

bool library_holds(uintptr_t pc)
{
	for (size_t i = 0; i < library_count; i++)
		if (pc - libraries[i].text.start < libraries[i].text.length)
			return true;
	return false;
}

struct range library_data(unsigned int index)
{
	return index < library_count ? libraries[index].data : (struct range){};
}

/* Each program has a process of its own. */
void library_restore(void)
{
}

const char *symbol_name(uintptr_t pc)
{
	Dl_info symbol;

	return dladdr(to_pointer(pc), &symbol) && symbol.dli_sname ? symbol.dli_sname : "?";
}

/* The loader has already added the base to the addresses among these. */
static uintptr_t dynamic_value(const Elf64_Dyn *entry, Elf64_Sxword tag)
{
	while (entry->d_tag != DT_NULL && entry->d_tag != tag)
		entry++;
	return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

static void redirect(uintptr_t base, const Elf64_Dyn *dynamic, Elf64_Sxword table,
		     Elf64_Sxword size)
{
	const Elf64_Rela *relocations = to_pointer(dynamic_value(dynamic, table));
	const Elf64_Sym *symbols = to_pointer(dynamic_value(dynamic, DT_SYMTAB));
	const char *names = to_pointer(dynamic_value(dynamic, DT_STRTAB));

	for (size_t i = 0; i < dynamic_value(dynamic, size) / sizeof(*relocations); i++) {
		const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
		unsigned int type = ELF64_R_TYPE(relocations[i].r_info);
		char name[80];
		void *wrapper;

		if ((type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT) ||
		    symbol->st_shndx != SHN_UNDEF)
			continue;
		snprintf(name, sizeof(name), "__wrap_%s", names + symbol->st_name);
		wrapper = dlsym(RTLD_DEFAULT, name);
		if (wrapper)
			*(void **)to_pointer(base + relocations[i].r_offset) = wrapper;
	}
}

static void protect(struct range range, int protection)
{
	uintptr_t start = align_down(range.start, PAGE_BYTES);

	if (mprotect(to_pointer(start), align_down(range.start + range.length, PAGE_BYTES) - start,
		     protection))
		abort();
}

static int adopt(struct dl_phdr_info *object, size_t size, void *unused)
{
	struct library library = { .base = object->dlpi_addr };
	const Elf64_Dyn *dynamic = NULL;

	(void)size, (void)unused;
	for (size_t i = 0; i < library_count; i++)
		if (libraries[i].base == library.base)
			return 0;
	if (!is_library_under_test(basename(object->dlpi_name)) || library_count == MAX_LIBRARIES)
		return 0;
	for (const Elf64_Phdr *segment = object->dlpi_phdr;
	     segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
		struct range range = { library.base + segment->p_vaddr, segment->p_memsz };

		if (segment->p_type == PT_DYNAMIC)
			dynamic = to_pointer(range.start);
		else if (segment->p_type == PT_GNU_RELRO)
			library.sealed = range;
		else if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
			library.text = range;
		else if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
			library.data = range;
	}
	if (!dynamic)
		return 0;
	libraries[library_count++] = library;
	protect(library.sealed, PROT_READ | PROT_WRITE);
	redirect(library.base, dynamic, DT_JMPREL, DT_PLTRELSZ);
	redirect(library.base, dynamic, DT_RELA, DT_RELASZ);
	protect(library.sealed, PROT_READ);
	return 0;
}

__attribute__((constructor)) static void adopt_libraries(void)
{
	dl_iterate_phdr(adopt, NULL);
}

/* What follows is called only by libraries that a distribution built. */
WRAP(void *, dlopen, const char *path, int flags)
{
	void *handle = dlopen(path, flags);

	if (handle)
		adopt_libraries();
	return handle;
}

WRAP(int, socket, int domain, int type, int protocol)
{
	int fd = socket(domain, type, protocol);

	if (fd >= 0)
		descriptor_add(fd, NULL);
	return fd;
}

/* With no netlink the library looks in sysfs, where the devices can be hidden from it. */
WRAP(void *, nl_socket_alloc, void)
{
	void *(*allocate)(void) = dlsym(RTLD_DEFAULT, "nl_socket_alloc");

	return allocate && !seam.devices_hidden ? allocate() : NULL;
}

int wrapped_open(const char *, int, ...) __asm__("__wrap_open");

/* What _FORTIFY_SOURCE makes of an open() whose flags are not constant. */
WRAP(int, __open_2, const char *path, int flags)
{
	return wrapped_open(path, flags);
}
ALIAS(__open64_2, __open_2);

int wrapped_vasprintf(char **, const char *, va_list) __asm__("__wrap_vasprintf");

WRAP(int, __vasprintf_chk, char **result, int level, const char *format, va_list arguments)
{
	(void)level;
	return wrapped_vasprintf(result, format, arguments);
}

WRAP(int, __asprintf_chk, char **result, int level, const char *format, ...)
{
	va_list arguments;
	int length;

	(void)level;
	va_start(arguments, format);
	length = wrapped_vasprintf(result, format, arguments);
	va_end(arguments);
	return length;
}
