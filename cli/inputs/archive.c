/* The programs in an archive. Nothing is unpacked onto the disk. */
#include <archive.h>
#include <archive_entry.h>
#include <fnmatch.h>
#include <locale.h>
#include <stdlib.h>

#include "cli/inputs/walk.h"

#define MAX_DEPTH 3

/* One pass over an archive. */
struct reader {
	struct archive *archive;
	struct archive_entry *entry;
	int status;	  /* of the latest header */
	const char *name; /* of the member, with its folders */
};

bool is_named_as_archive(const char *path)
{
	return !fnmatch("*.@(zip|7z|tar|tgz|txz|gz|xz|zst|bz2)", path, FNM_EXTMATCH | FNM_CASEFOLD);
}

static struct reader open_reader(const void *data, size_t size)
{
	struct reader reader = { archive_read_new() };

	if (!reader.archive)
		abort();
	archive_read_support_filter_gzip(reader.archive);
	archive_read_support_filter_xz(reader.archive);
	archive_read_support_filter_zstd(reader.archive);
	archive_read_support_filter_bzip2(reader.archive);
	archive_read_support_format_tar(reader.archive);
	archive_read_support_format_zip_seekable(reader.archive);
	archive_read_support_format_7zip(reader.archive);
	reader.status = archive_read_open_memory(reader.archive, data, size);
	return reader;
}

static const char *error_of(const struct reader *reader)
{
	return archive_error_string(reader->archive) ?: "the archive is damaged";
}

/* libarchive gives names in the locale's character set, and none that it cannot convert. */
static bool next_member(struct reader *reader)
{
	static locale_t utf8;
	locale_t earlier;

	if (reader->status < ARCHIVE_WARN)
		return false;
	utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	earlier = uselocale(utf8);
	reader->status = archive_read_next_header(reader->archive, &reader->entry);
	reader->name = reader->status == ARCHIVE_OK || reader->status == ARCHIVE_WARN ?
			       archive_entry_pathname(reader->entry) ?: "?" :
			       NULL;
	uselocale(earlier);
	return reader->name;
}

/* Up to @limit bytes of the member. The caller frees the result, which is NULL after an error. */
static char *read_member(const struct reader *reader, size_t limit, size_t *size)
{
	char *data = malloc(limit);
	la_ssize_t more = 0;

	/* The read that meets the end is the one that checks the CRC. */
	for (*size = 0; data && *size < limit; *size += more) {
		more = archive_read_data(reader->archive, data + *size, limit - *size);
		if (more <= 0)
			break;
	}
	if (more >= 0)
		return data;
	free(data);
	return NULL;
}

static char *folder_of(const char *name)
{
	return text_of("%.*s", (int)(basename(name) - name), name);
}

/* By the name of each folder: whether it "describes" a finding, and what else it holds. */
static void survey_member(const struct reader *reader, json_object *folders)
{
	char *name = folder_of(reader->name), *text;
	json_object *folder =
		json_get(folders, name) ?: json_put(folders, name, json_object_new_object());
	size_t size;

	if (!strcmp(basename(reader->name), "program.vf"))
		json_put_flag(folder, "has_text", true);
	if (describes_finding(basename(reader->name))) {
		json_put_flag(folder, "describes", true);
		text = read_member(reader, READ_LIMIT, &size);
		if (text && description_sanitizer(text, size))
			json_put_text(folder, "sanitizer", description_sanitizer(text, size));
		free(text);
	}
	free(name);
}

static bool is_wanted(const struct reader *reader, const json_object *folder)
{
	char *parts = text_of("%s", reader->name), *rest = parts, *part;
	bool wanted = archive_entry_filetype(reader->entry) == AE_IFREG &&
		      !archive_entry_hardlink(reader->entry);

	while ((part = strsep(&rest, "/")))
		wanted &= !strcmp(part, ".") || !strcmp(part, "..") || !is_passed_over(part);
	free(parts);
	return wanted && (!json_flag(folder, "describes") ||
			  !strcmp(basename(reader->name),
				  json_flag(folder, "has_text") ? "program.vf" : "input.bin"));
}

static void visit_member(struct walk *walk, const char *path, const struct reader *reader,
			 const json_object *folder)
{
	size_t limit = is_named_as_archive(reader->name) ? MAX_HELD_BYTES + 1 : READ_LIMIT, size;
	char *name = text_of("%s:%s", path, reader->name),
	     *data = read_member(reader, limit, &size);

	walk->in_finding = json_flag(folder, "describes");
	walk->sanitizer =
		json_text(folder, "sanitizer") ?
			option_word("sanitizer", json_text(folder, "sanitizer"), sanitizer_names) :
			NULL;
	if (!data || size > MAX_HELD_BYTES)
		walk_complain(walk, name, data ? TOO_LARGE_TO_HOLD : error_of(reader));
	else
		walk_bytes(walk, name, data, size);
	walk->in_finding = false;
	walk->sanitizer = NULL;
	free(data);
	free(name);
}

static void visit_members(struct walk *walk, const char *path, struct reader reader,
			  const json_object *folders)
{
	walk->depth++;
	while (next_member(&reader)) {
		char *name = folder_of(reader.name);

		if (is_wanted(&reader, json_get(folders, name)))
			visit_member(walk, path, &reader, json_get(folders, name));
		free(name);
	}
	walk->depth--;
	if (reader.status != ARCHIVE_EOF)
		walk_complain(walk, path, error_of(&reader));
	archive_read_free(reader.archive);
}

/* Only a first pass can tell which of the folders are findings. */
bool walk_archive(struct walk *walk, const char *path, const void *data, size_t size)
{
	json_object *folders = json_object_new_object();
	struct reader reader = open_reader(data, size);
	bool is_archive = is_named_as_archive(path);

	for (; next_member(&reader); is_archive = true)
		survey_member(&reader, folders);
	archive_read_free(reader.archive);
	if (is_archive && walk->depth == MAX_DEPTH)
		walk_complain(walk, path, "archives may lie at most three deep");
	else if (is_archive)
		visit_members(walk, path, open_reader(data, size), folders);
	json_object_put(folders);
	return is_archive;
}
