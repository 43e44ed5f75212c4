/*
 * Finds the pclntab in an ELF file, and the two addresses that only the
 * runtime's `moduledata` structure holds.
 */
#include "lib/object/go/table.h"

#include "lib/base/mem.h"

enum {
	/* Places in moduledata, in words. */
	MODULE_NAMES = 1,
	MODULE_TEXT = 22,
	/* Releases put "gofunc" at 38, 40 or later; each place is tried. */
	MODULE_FIRST_GOFUNC = 38,
	MODULE_WORDS = 50,
	RELA_SIZE = 24,
};

/* An external linker merges the table into other data, with no name. */
static bool search_section(struct go_table *t, const struct elf *elf,
			   const char *name, uint64_t *vaddr)
{
	struct elf_section section = elf_section_named(&elf->image, name);

	for (size_t at = 0; at + 8 <= section.bytes.len; at += 4) {
		if (elf_number(&elf->image, section.bytes, at, 4) >> 4 ==
			    0xfffffff &&
		    go_table_init(t, elf, span_from(section.bytes, at))) {
			*vaddr = section.vaddr + at;
			return true;
		}
	}
	return false;
}

static bool find_table(struct go_table *t, const struct elf *elf,
		       uint64_t *vaddr)
{
	return search_section(t, elf, ".gopclntab", vaddr) ||
	       search_section(t, elf, ".data.rel.ro.gopclntab", vaddr) ||
	       ((elf_section_named(&elf->image, ".go.buildinfo").size ||
		 elf_section_named(&elf->image, ".note.go.buildid").size) &&
		search_section(t, elf, ".data.rel.ro", vaddr));
}

/*
 * lld leaves the pointers of a position-independent file 0, and their values in
 * its relocations: rows of an address, a type and a value.
 */
static struct span relocations(const struct go_table *t)
{
	return t->word == 8 ? elf_section_named(&t->image, ".rela.dyn").bytes
			    : SPAN("");
}

static void read_words(const struct go_table *t, uint64_t vaddr,
		       uint64_t words[MODULE_WORDS])
{
	struct span bytes = elf_bytes_at(&t->image, vaddr),
		    rows = relocations(t);

	for (size_t i = 0; i < MODULE_WORDS; i++)
		words[i] = go_number(t, bytes, i * t->word, t->word);
	for (size_t at = 0; at + RELA_SIZE <= rows.len; at += RELA_SIZE) {
		uint64_t index = (go_number(t, rows, at, 8) - vaddr) / 8;

		if (index < MODULE_WORDS)
			words[index] = go_number(t, rows, at + 16, 8);
	}
}

/* moduledata starts with the table's address. Returns its own, or 0. */
static uint64_t find_module(const struct go_table *t, uint64_t table)
{
	static const char *const homes[] = { ".go.module", ".noptrdata" };
	struct span rows = relocations(t);

	for (size_t i = 0; i < COUNT_OF(homes); i++) {
		struct elf_section data =
			elf_section_named(&t->image, homes[i]);

		for (size_t at = 0; at < data.bytes.len; at += t->word)
			if (go_number(t, data.bytes, at, t->word) == table)
				return data.vaddr + at;
	}
	for (size_t at = 0; at + RELA_SIZE <= rows.len; at += RELA_SIZE)
		if (go_number(t, rows, at + 16, 8) == table)
			return go_number(t, rows, at, 8);
	return 0;
}

static void read_module(struct go_table *t, uint64_t table)
{
	uint64_t module = find_module(t, table), words[MODULE_WORDS];

	if (!module)
		return;
	read_words(t, module, words);
	if (elf_bytes_at(&t->image, words[MODULE_NAMES]).ptr != t->names.ptr)
		return;
	/* The header has had it only from Go 1.18 to 1.25. */
	t->text = words[MODULE_TEXT];
	for (size_t i = MODULE_FIRST_GOFUNC; i < MODULE_WORDS; i++) {
		t->inline_base = words[i];
		if (go_inline_trees_fit(t))
			return;
	}
	t->inline_base = 0;
}

const struct go_table *elf_go_table(struct elf *elf)
{
	struct go_table table;
	uint64_t vaddr;

	if (elf->go_sought)
		return elf->go;
	elf->go_sought = true;
	if (!find_table(&table, elf, &vaddr))
		return NULL;
	if (table.layout >= GO_1_18)
		read_module(&table, vaddr);
	if (!elf_is_code(elf, go_function(&table, 0).start) ||
	    (table.layout >= GO_1_18 && !table.text))
		return NULL;
	elf->go = mem_alloc(1, sizeof table);
	*elf->go = table;
	return elf->go;
}
