#include "lib/object/pe.h"

#include "lib/base/bytes.h"

enum {
	MACHINE_I386 = 0x14c,
	MAGIC_32 = 0x10b,
	MAGIC_64 = 0x20b,
	SECTION_SIZE = 40,
	SYMBOL_SIZE = 18,
	DEBUG_ENTRY_SIZE = 28,
	DEBUG_DIRECTORY = 6,
	DEBUG_CODEVIEW = 2,
	CLASS_EXTERNAL = 2,
	CLASS_STATIC = 3,
	STREAM_INFO = 1,
	STREAM_DBI = 3,
	SECTION_EXECUTES = 0x20000000,
};

static struct span at_rva(const struct pe *pe, struct span file, uint64_t rva,
			  uint64_t len)
{
	for (struct span row = pe->sections; row.len;
	     row = span_from(row, SECTION_SIZE)) {
		uint64_t into = rva - bytes_little(row, 12, 4);

		if (into < bytes_little(row, 16, 4))
			return bytes_slice(
				file, bytes_little(row, 20, 4) + into, len);
	}
	return SPAN("");
}

/* The record is "RSDS", the GUID, the age and the PDB's path. */
static void read_codeview(struct pe *pe, struct span file, struct span entries)
{
	for (; entries.len >= DEBUG_ENTRY_SIZE;
	     entries = span_from(entries, DEBUG_ENTRY_SIZE)) {
		struct span record =
			bytes_slice(file, bytes_little(entries, 24, 4),
				    bytes_little(entries, 16, 4));

		if (bytes_little(entries, 12, 4) == DEBUG_CODEVIEW &&
		    record.len >= 24 && span_starts(record, "RSDS")) {
			pe->guid = bytes_slice(record, 4, 16);
			pe->age = (uint32_t)bytes_little(record, 20, 4);
			pe->pdb_path = bytes_string(record, 24);
			return;
		}
	}
}

/* A section with a long name is called "/123", after its place in `names`. */
static bool has_dwarf(const struct pe *pe)
{
	const struct span wanted = SPAN(".debug_info\0");

	for (struct span row = pe->sections; row.len;
	     row = span_from(row, SECTION_SIZE)) {
		struct span name = span_head(row, 8);
		uint64_t at;

		if (span_take(&name, "/") && span_take_u64(&name, &at) &&
		    span_equal(bytes_slice(pe->names, at, wanted.len), wanted))
			return true;
	}
	return false;
}

static void read_symbol_table(struct pe *pe, struct span file,
			      struct span header)
{
	uint64_t at = bytes_little(header, 12, 4);
	uint64_t size = bytes_little(header, 16, 4) * SYMBOL_SIZE;

	if (!at)
		return;
	pe->entries = bytes_slice(file, at, size);
	pe->names = bytes_terminated(
		bytes_slice(file, at + size, bytes_little(file, at + size, 4)));
	pe->has_dwarf = has_dwarf(pe);
}

bool pe_read(struct pe *pe, struct span file)
{
	uint64_t at = bytes_little(file, 0x3c, 4), magic, directory;
	struct span header = bytes_slice(file, at, 24), optional;

	*pe = (struct pe){ 0 };
	optional = bytes_slice(file, at + 24, bytes_little(header, 20, 2));
	magic = bytes_little(optional, 0, 2);
	if (!span_starts(file, "MZ") ||
	    !span_equal(span_head(header, 4), SPAN("PE\0\0")) ||
	    (magic != MAGIC_32 && magic != MAGIC_64))
		return false;
	pe->underscores = bytes_little(header, 4, 2) == MACHINE_I386;
	pe->timestamp = (uint32_t)bytes_little(header, 8, 4);
	pe->image_size = (uint32_t)bytes_little(optional, 56, 4);
	pe->base = magic == MAGIC_64 ? bytes_little(optional, 24, 8)
				     : bytes_little(optional, 28, 4);
	pe->sections = bytes_slice(file, at + 24 + optional.len,
				   bytes_little(header, 6, 2) * SECTION_SIZE);
	directory = (magic == MAGIC_64 ? 112 : 96) + 8 * DEBUG_DIRECTORY;
	read_codeview(pe, file,
		      at_rva(pe, file, bytes_little(optional, directory, 4),
			     bytes_little(optional, directory + 4, 4)));
	read_symbol_table(pe, file, header);
	return true;
}

void pe_add_build_id(const struct pe *pe, struct buf *out)
{
	if (!pe->guid.len)
		return;
	buf_printf(out, "%08x%04x%04x", (unsigned)bytes_little(pe->guid, 0, 4),
		   (unsigned)bytes_little(pe->guid, 4, 2),
		   (unsigned)bytes_little(pe->guid, 6, 2));
	buf_hex_bytes(out, span_from(pe->guid, 8));
	buf_hex(out, pe->age);
}

void pe_add_code_id(const struct pe *pe, struct buf *out)
{
	buf_printf(out, "%08x%x", (unsigned)pe->timestamp,
		   (unsigned)pe->image_size);
}

/* Up to 8 bytes in the entry itself, or 4 zeros and a place in `names`. */
static const char *symbol_name(const struct pe *pe, struct span entry,
			       struct strtab *short_names)
{
	uint64_t at = bytes_little(entry, 4, 4);
	uint32_t id;

	if (!bytes_little(entry, 0, 4))
		return at >= 4 && at < pe->names.len ? pe->names.ptr + at : "";
	id = strtab_intern(short_names, bytes_string(span_head(entry, 8), 0));
	return strtab_get(short_names, id).ptr;
}

void pe_add_symbols(const struct pe *pe, struct symbols *out,
		    struct strtab *short_names)
{
	for (struct span entry = pe->entries; entry.len;
	     entry = span_from(
		     entry, SYMBOL_SIZE * (1 + bytes_little(entry, 17, 1)))) {
		uint64_t class = bytes_little(entry, 16, 1), start;
		struct span section = bytes_slice(
			pe->sections,
			(bytes_little(entry, 12, 2) - 1) * SECTION_SIZE,
			SECTION_SIZE);
		struct symbol symbol = { .open = true };

		if ((class != CLASS_EXTERNAL && class != CLASS_STATIC) ||
		    !(bytes_little(section, 36, 4) & SECTION_EXECUTES))
			continue;
		symbol.name = symbol_name(pe, entry, short_names);
		if (*symbol.name == '.')
			continue;
		symbol.name += pe->underscores && *symbol.name == '_';
		start = pe->base + bytes_little(section, 12, 4);
		symbol.start = start + bytes_little(entry, 8, 4);
		symbol.end = start + bytes_little(section, 8, 4);
		symbol.binding = class == CLASS_EXTERNAL ? BINDING_GLOBAL
							 : BINDING_LOCAL;
		symbols_add(out, symbol);
	}
}

/* A PDB is a set of streams, each scattered over blocks of one size. */
struct blocks {
	struct span file;
	uint64_t size, map; /* `map` lists the blocks of the directory */
};

static uint64_t directory_word(const struct blocks *b, uint64_t index)
{
	uint64_t at = index * 4;
	uint64_t block =
		bytes_little(b->file, b->map * b->size + at / b->size * 4, 4);

	return bytes_little(b->file, block * b->size + at % b->size, 4);
}

/*
 * The first block of a stream. The directory has the number of streams, each
 * one's size, then each one's blocks.
 */
static struct span stream_start(const struct blocks *b, unsigned stream)
{
	uint64_t count = directory_word(b, 0), at = 1 + count, size = 0;

	for (unsigned i = 0; i <= stream; i++) {
		at += (size + b->size - 1) / b->size;
		size = i < count ? directory_word(b, 1 + i) : 0;
		if (size == UINT32_MAX)
			size = 0;
	}
	return bytes_slice(b->file, directory_word(b, at) * b->size,
			   size < b->size ? size : b->size);
}

/* Both streams have an age, but tools that edit a PDB raise the first one's. */
struct pdb_id pdb_read_id(struct span file)
{
	struct blocks b = { file, bytes_little(file, 32, 4),
			    bytes_little(file, 52, 4) };

	if (!span_starts(file, "Microsoft C/C++ MSF 7.00\r\n") || b.size < 512)
		return (struct pdb_id){ .guid = SPAN("") };
	return (struct pdb_id){
		.guid = bytes_slice(stream_start(&b, STREAM_INFO), 12, 16),
		.age = (uint32_t)bytes_little(stream_start(&b, STREAM_DBI), 8,
					      4),
	};
}
