/* Reads Mach-O files, thin or fat. Only little-endian ones run today. */
#include "lib/object/macho.h"

#include "lib/base/cursor.h"
#include "lib/object/build_id.h"

#define MH_MAGIC 0xfeedface
#define MH_MAGIC_64 0xfeedfacf
#define FAT_MAGIC 0xcafebabe
#define FAT_MAGIC_64 0xcafebabf
#define S_ATTR_INSTRUCTIONS 0x80000400
#define MAX_SLICES 32

enum {
	LC_SEGMENT = 1,
	LC_SYMTAB = 2,
	LC_SEGMENT_64 = 0x19,
	LC_UUID = 0x1b,
	LC_FUNCTION_STARTS = 0x26,
	N_STAB_OR_TYPE = 0xee,
	N_SECT = 0x0e,
	N_EXT = 1,
};

/* As llvm-symbolizer's --default-arch spells it. */
static const char *arch_name(uint64_t type, uint64_t subtype)
{
	subtype &= 0xffffff;
	switch (type) {
	case 7:
		return "i386";
	case 0x1000007:
		return subtype == 8 ? "x86_64h" : "x86_64";
	case 0x100000c:
		return subtype == 2 ? "arm64e" : "arm64";
	case 0x200000c:
		return "arm64_32";
	default:
		return NULL;
	}
}

/* The field at one of two places, of 4 bytes in a 32-bit file and else of 8. */
static uint64_t word(const struct macho *macho, struct span bytes,
		     unsigned at32, unsigned at64)
{
	return macho->wide ? bytes_little(bytes, at64, 8)
			   : bytes_little(bytes, at32, 4);
}

static void read_segment(struct macho *macho, struct span command)
{
	struct span name = bytes_string(bytes_slice(command, 8, 16), 0);
	struct span rows = span_from(command, macho->wide ? 72 : 56);
	size_t size = macho->wide ? 80 : 68;

	if (span_is(name, "__TEXT"))
		macho->base = word(macho, command, 24, 24);
	for (; rows.len >= size && macho->section_count < MACHO_SECTIONS;
	     rows = span_from(rows, size)) {
		struct macho_section *section =
			&macho->sections[macho->section_count++];

		name = bytes_string(span_head(rows, 16), 0);
		macho->has_dwarf |= span_is(name, "__debug_info");
		if (!(bytes_little(rows, macho->wide ? 64 : 56, 4) &
		      S_ATTR_INSTRUCTIONS))
			continue;
		section->start = word(macho, rows, 32, 32);
		section->end = section->start + word(macho, rows, 36, 40);
	}
}

/* The bytes that a command points to with an offset and a count. */
static struct span pointed_to(struct span slice, struct span command,
			      unsigned at, unsigned item_size)
{
	return bytes_slice(slice, bytes_little(command, at, 4),
			   bytes_little(command, at + 4, 4) * item_size);
}

static void read_command(struct macho *macho, struct span slice,
			 struct span command)
{
	uint64_t type = bytes_little(command, 0, 4);

	if (type == (macho->wide ? LC_SEGMENT_64 : LC_SEGMENT)) {
		read_segment(macho, command);
	} else if (type == LC_UUID) {
		macho->uuid = bytes_slice(command, 8, 16);
	} else if (type == LC_FUNCTION_STARTS) {
		macho->starts = pointed_to(slice, command, 8, 1);
	} else if (type == LC_SYMTAB) {
		macho->entries =
			pointed_to(slice, command, 8, macho->wide ? 16 : 12);
		macho->names =
			bytes_terminated(pointed_to(slice, command, 16, 1));
	}
}

static enum verdict read_thin(struct macho *macho, struct span slice,
			      struct span id)
{
	uint64_t magic = bytes_little(slice, 0, 4);
	struct buf uuid = { 0 };
	struct span commands, command;
	bool same;

	*macho = (struct macho){ .wide = magic == MH_MAGIC_64 };
	if (magic != MH_MAGIC && magic != MH_MAGIC_64)
		return VERDICT_FOREIGN;
	macho->arch =
		arch_name(bytes_little(slice, 4, 4), bytes_little(slice, 8, 4));
	commands = bytes_slice(slice, macho->wide ? 32 : 28,
			       bytes_little(slice, 20, 4));
	while ((command =
			bytes_slice(commands, 0, bytes_little(commands, 4, 4)))
		       .len >= 8) {
		read_command(macho, slice, command);
		commands = span_from(commands, command.len);
	}
	buf_hex_bytes(&uuid, macho->uuid);
	same = !id.len || build_id_matches(id, buf_span(&uuid));
	buf_deinit(&uuid);
	return same ? VERDICT_SAME : VERDICT_CHANGED;
}

enum verdict macho_read(struct macho *macho, struct span file, struct span id)
{
	uint64_t magic = bytes_big(file, 0, 4), count = bytes_big(file, 4, 4);
	unsigned width = magic == FAT_MAGIC ? 4 : 8;
	unsigned row_size = magic == FAT_MAGIC ? 20 : 32;

	if (magic != FAT_MAGIC && magic != FAT_MAGIC_64)
		return read_thin(macho, file, id);
	/* A Java class has the same magic number, then a version above this. */
	if (count > MAX_SLICES)
		return VERDICT_FOREIGN;
	/* Only the id can say which of several slices ran. */
	for (uint64_t i = 0; i < count && (id.len || count == 1); i++) {
		uint64_t at = 8 + i * row_size + 8;
		struct span slice =
			bytes_slice(file, bytes_big(file, at, width),
				    bytes_big(file, at + width, width));

		if (!read_thin(macho, slice, id))
			return VERDICT_SAME;
	}
	return VERDICT_CHANGED;
}

/*
 * LC_FUNCTION_STARTS: LEB128 deltas from __TEXT. They bound stripped functions.
 */
static void add_starts(const struct macho *macho, struct symbols *out)
{
	struct cursor in = cursor_at(macho->starts, 0);
	uint64_t address = macho->base, step;

	while ((step = cursor_varint(&in))) {
		address += step;
		symbols_add(out, (struct symbol){ .start = address,
						  .end = address + 1,
						  .name = "",
						  .open = true });
	}
}

void macho_add_symbols(const struct macho *macho, struct symbols *out)
{
	size_t size = macho->wide ? 16 : 12;

	for (struct span rows = macho->entries; rows.len >= size;
	     rows = span_from(rows, size)) {
		uint64_t name = bytes_little(rows, 0, 4);
		uint64_t type = bytes_little(rows, 4, 1);
		uint64_t section = bytes_little(rows, 5, 1) - 1;
		struct symbol symbol = { .start = word(macho, rows, 8, 8),
					 .open = true };

		if ((type & N_STAB_OR_TYPE) != N_SECT ||
		    section >= macho->section_count ||
		    name >= macho->names.len ||
		    symbol.start < macho->sections[section].start)
			continue;
		symbol.end = macho->sections[section].end;
		/* The compiler puts an underscore before every name. */
		symbol.name = macho->names.ptr + name;
		symbol.name += *symbol.name == '_';
		symbol.binding = type & N_EXT ? BINDING_GLOBAL : BINDING_LOCAL;
		symbols_add(out, symbol);
	}
	add_starts(macho, out);
}
