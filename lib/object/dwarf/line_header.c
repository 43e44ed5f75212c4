/* The header of a line table, with its lists of folders and files. */
#include "lib/object/dwarf/lines.h"

#include "lib/base/mem.h"
#include "lib/object/elf_image.h"

enum {
	CONTENT_PATH = 1,
	CONTENT_FOLDER = 2,
	FORM_DATA2 = 0x05,
	FORM_DATA4 = 0x06,
	FORM_DATA8 = 0x07,
	FORM_STRING = 0x08,
	FORM_BLOCK = 0x09,
	FORM_DATA1 = 0x0b,
	FORM_STRP = 0x0e,
	FORM_UDATA = 0x0f,
	FORM_DATA16 = 0x1e,
	FORM_LINE_STRP = 0x1f,
};

struct header {
	const struct line_sections *sections;
	struct cursor in;
	unsigned offset_size;
};

void line_sections_init(struct line_sections *sections,
			const struct elf_image *image)
{
	*sections = (struct line_sections){
		elf_section_named(image, ".debug_line").bytes,
		elf_section_named(image, ".debug_str").bytes,
		elf_section_named(image, ".debug_line_str").bytes,
		image->big_endian,
	};
}

static void add_path(struct line_paths *paths, struct line_path path)
{
	paths->at =
		mem_grow(paths->at, &paths->cap, paths->len + 1, sizeof path);
	paths->at[paths->len++] = path;
}

/* Before DWARF 5 each list ends in an empty name, and counts from 1. */
static void read_old_lists(struct line_table *table, struct cursor *in,
			   struct span unit_folder)
{
	struct span name;

	add_path(&table->folders, (struct line_path){ unit_folder, 0 });
	while ((name = cursor_string(in)).len)
		add_path(&table->folders, (struct line_path){ name, 0 });
	add_path(&table->files, (struct line_path){ SPAN(""), 0 });
	while ((name = cursor_string(in)).len) {
		add_path(&table->files,
			 (struct line_path){ name, cursor_varint(in) });
		cursor_varint(in); /* its time and size */
		cursor_varint(in);
	}
}

/* Reads a string into `name`, or a number into `folder`. */
static struct line_path read_field(struct header *h, uint64_t form)
{
	struct line_path value = { SPAN(""), 0 };
	struct cursor *in = &h->in;

	if (form == FORM_STRING)
		value.name = cursor_string(in);
	else if (form == FORM_STRP || form == FORM_LINE_STRP)
		value.name = bytes_string(form == FORM_STRP
						  ? h->sections->strings
						  : h->sections->line_strings,
					  cursor_number(in, h->offset_size));
	else if (form == FORM_UDATA)
		value.folder = cursor_varint(in);
	else if (form == FORM_DATA1)
		value.folder = cursor_number(in, 1);
	else if (form >= FORM_DATA2 && form <= FORM_DATA8)
		value.folder = cursor_number(in, 2u << (form - FORM_DATA2));
	else if (form == FORM_DATA16 || form == FORM_BLOCK)
		cursor_bytes(in, form == FORM_BLOCK ? cursor_varint(in) : 16);
	else
		in->failed = true;
	return value;
}

/* The list starts with the content and the form of each field of an entry. */
static void read_list(struct header *h, struct line_paths *paths)
{
	uint64_t field_count = cursor_number(&h->in, 1), count;
	struct cursor formats = h->in;

	for (uint64_t i = 0; i < 2 * field_count; i++)
		cursor_varint(&h->in);
	count = cursor_varint(&h->in);
	while (field_count && count-- && !h->in.failed) {
		struct line_path path = { SPAN(""), 0 };
		struct cursor format = formats;

		for (uint64_t i = 0; i < field_count; i++) {
			uint64_t content = cursor_varint(&format);
			struct line_path value =
				read_field(h, cursor_varint(&format));

			if (content == CONTENT_PATH)
				path.name = value.name;
			else if (content == CONTENT_FOLDER)
				path.folder = value.folder;
		}
		add_path(paths, path);
	}
}

bool line_table_init(struct line_table *table,
		     const struct line_sections *sections, uint64_t offset,
		     struct span unit_folder)
{
	struct header h = { sections, cursor_at(sections->lines, offset), 4 };
	struct cursor *in = &h.in;
	uint64_t len, version;

	*table = (struct line_table){ 0 };
	in->big_endian = sections->big_endian;
	len = cursor_u32(in);
	if (len == UINT32_MAX)
		len = cursor_number(in, h.offset_size = 8);
	in->rest = cursor_bytes(in, len);
	version = cursor_number(in, 2);
	if (version >= 5)
		cursor_bytes(in, 2); /* the sizes of an address and a segment */
	len = cursor_number(in, h.offset_size);
	table->program = *in;
	cursor_bytes(&table->program, len);
	table->instruction_size = (unsigned)cursor_number(in, 1);
	cursor_bytes(in, version >= 4 ? 2 : 1);
	table->line_base = (int)(cursor_number(in, 1) ^ 0x80) - 0x80;
	table->line_range = (unsigned)cursor_number(in, 1);
	table->opcode_base = (unsigned)cursor_number(in, 1);
	table->argument_counts = cursor_bytes(in, table->opcode_base - 1);
	if (version >= 5) {
		read_list(&h, &table->folders);
		read_list(&h, &table->files);
	} else {
		read_old_lists(table, in, unit_folder);
	}
	return !in->failed && !table->program.failed && table->line_range &&
	       version >= 2 && version <= 5;
}

void line_table_deinit(struct line_table *table)
{
	free(table->folders.at);
	free(table->files.at);
}

/* An absolute part replaces what came before it. */
static void add_part(struct buf *out, size_t start, struct span part)
{
	if (span_starts(part, "/"))
		out->len = start;
	else if (out->len > start && part.len && out->ptr[out->len - 1] != '/')
		buf_char(out, '/');
	while (out->len > start && span_take(&part, "./"))
		;
	buf_add(out, part);
}

void line_table_path(struct buf *out, const struct line_table *table,
		     uint64_t file)
{
	size_t start = out->len;
	struct line_path path;

	if (file >= table->files.len || !table->files.at[file].name.len)
		return;
	path = table->files.at[file];
	/* The first folder is the compiler's, from which the others count. */
	if (table->folders.len)
		add_part(out, start, table->folders.at[0].name);
	if (path.folder && path.folder < table->folders.len)
		add_part(out, start, table->folders.at[path.folder].name);
	add_part(out, start, path.name);
}
