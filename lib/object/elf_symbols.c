/* The functions that an ELF file's symbol tables name. */
#include "lib/object/elf_image.h"

#include "lib/object/go/go.h"
#include "lib/object/stripped/xz.h"
#include "lib/os/os.h"

enum {
	EM_ARM = 40,
	STT_NOTYPE = 0,
	STT_OBJECT = 1,
	STT_FUNC = 2,
	STT_GNU_IFUNC = 10,
	STB_LOCAL = 0,
	STB_WEAK = 2,
	SHN_LORESERVE = 0xff00,
};

static bool is_function(struct elf_entry entry)
{
	return entry.type == STT_FUNC || entry.type == STT_GNU_IFUNC;
}

/* Assembly code often has no types. "$x" and ".L1" only guide disassemblers. */
static bool is_label(struct elf_entry entry)
{
	return (entry.type == STT_NOTYPE || entry.type == STT_OBJECT) &&
	       entry.name[0] != '$' && entry.name[0] != '.';
}

static enum binding binding_of(struct elf_entry entry)
{
	if (!is_function(entry))
		return BINDING_LABEL;
	if (entry.binding == STB_WEAK)
		return BINDING_WEAK;
	return entry.binding == STB_LOCAL ? BINDING_LOCAL : BINDING_GLOBAL;
}

/*
 * `complete` says that the table has every function. Otherwise one of unknown
 * size cannot be taken to reach the next, as hidden ones may lie between.
 */
static void add_table(struct symbols *out, const struct elf_image *image,
		      uint32_t index, bool complete)
{
	struct elf_table table = elf_table(image, index);
	struct elf_section section = { 0 };
	unsigned section_index = 0;

	/* Not all are functions, which leaves room for the PLT's stubs. */
	symbols_reserve(out, table.count);
	for (size_t i = 1; i < table.count; i++) {
		struct elf_entry entry = elf_entry(image, &table, i);
		struct symbol symbol = { .name = entry.name };

		if (!entry.section || entry.section >= SHN_LORESERVE)
			continue;
		if (entry.section != section_index)
			section = elf_section(image,
					      section_index = entry.section);
		if (!(section.flags & ELF_SHF_EXECINSTR) ||
		    (!is_function(entry) && !is_label(entry)))
			continue;
		symbol.start = entry.value;
		/* The lowest bit marks Thumb code. */
		if (image->machine == EM_ARM)
			symbol.start &= ~(uint64_t)1;
		symbol.open = !entry.size;
		symbol.binding = (unsigned char)binding_of(entry);
		if (entry.size)
			symbol.end = symbol.start + entry.size;
		else if (complete && symbol.start >= section.vaddr)
			symbol.end = section.vaddr + section.size;
		else
			symbol.end = symbol.start + 1;
		symbols_add(out, symbol);
	}
}

/* The first such section with contents; 0 if there is none. */
static uint32_t find_table(const struct elf_image *image, uint32_t type)
{
	for (uint32_t i = 1; i < image->section_count; i++) {
		struct elf_section section = elf_section(image, i);

		if (section.type == type && section.bytes.len)
			return i;
	}
	return 0;
}

static bool add_tables(struct symbols *out, const struct elf_image *image,
		       uint32_t type, bool complete)
{
	uint32_t index = find_table(image, type);

	if (index)
		add_table(out, image, index, complete);
	return index;
}

/*
 * .gnu_debugdata, or MiniDebugInfo, is an ELF file packed with xz. Its symbol
 * table has the functions that .dynsym lacks.
 */
static void add_mini(struct elf *elf)
{
	struct span packed =
		elf_section_named(&elf->image, ".gnu_debugdata").bytes;
	struct elf_image mini;

	elf->mini_unread =
		packed.len &&
		!(xz_unpack(&elf->mini, packed) &&
		  elf_image_init(&mini, buf_span(&elf->mini)) &&
		  add_tables(&elf->symbols, &mini, ELF_SHT_SYMTAB, false));
}

/* The names that are left in a stripped file. */
static void add_stripped(struct elf *elf)
{
	const struct go_table *go = elf_go_table(elf);

	add_tables(&elf->symbols, &elf->image, ELF_SHT_DYNSYM, false);
	add_mini(elf);
	if (go)
		go_add_symbols(go, &elf->symbols);
}

/* The tables that were read through would otherwise stay in our memory. */
static void page_out(const struct elf_image *image)
{
	if (image->mapped)
		os_page_out(image->bytes);
}

/* The file whose .symtab is used, if either has one. */
static const struct elf_image *symtab_image(struct elf *elf)
{
	if (!elf_section_named(&elf->image, ".symtab").bytes.len)
		elf_seek_debug(elf);
	return find_table(&elf->image, ELF_SHT_SYMTAB) ? &elf->image
						       : &elf->debug;
}

struct elf_symtab elf_symtab(struct elf *elf)
{
	const struct elf_image *image = symtab_image(elf);
	uint32_t index = find_table(image, ELF_SHT_SYMTAB);
	struct elf_table table = { 0 };

	if (!index && !elf_go_table(elf) &&
	    !elf_section_named(&elf->image, ".gnu_debugdata").bytes.len) {
		image = &elf->image;
		index = find_table(image, ELF_SHT_DYNSYM);
	}
	if (index)
		table = elf_table(image, index);
	return (struct elf_symtab){ buf_string(image == &elf->image
						       ? &elf->path
						       : &elf->debug_path),
				    table.count, table.names };
}

bool elf_restore_symbols(struct elf *elf, struct span saved)
{
	if (!elf->symbols_read)
		elf->symbols_read = symbols_restore(&elf->symbols, saved,
						    elf_symtab(elf).names,
						    &elf->made_names);
	return elf->symbols_read;
}

const struct symbols *elf_symbols(struct elf *elf)
{
	struct symbols *out = &elf->symbols;

	if (elf->symbols_read)
		return out;
	elf->symbols_read = true;
	if (!add_tables(out, symtab_image(elf), ELF_SHT_SYMTAB, true))
		add_stripped(elf);
	elf_add_plt(elf);
	page_out(&elf->image);
	page_out(&elf->debug);
	symbols_finish(out);
	return out;
}

size_t elf_find_function(struct elf *elf, struct span name, uint64_t printed,
			 uint64_t *vaddr)
{
	const struct symbols *table = elf_symbols(elf);
	uint64_t last = 0;
	size_t count = 0;

	for (size_t i = 0; i < table->len; i++) {
		const struct symbol *symbol = &table->at[i];

		if ((symbol->start - printed) % ELF_PAGE ||
		    (count && symbol->start == last) ||
		    !symbol_is_called(symbol, name))
			continue;
		last = symbol->start;
		if (!count++)
			*vaddr = last;
	}
	return count;
}
