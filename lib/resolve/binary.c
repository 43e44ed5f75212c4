#include "lib/resolve/binary.h"

#include "lib/resolve/debug/cache.h"
#include "lib/resolve/debug/debug.h"

#include "lib/os/os.h"

/* A smaller table is sorted about as fast as its entry is found and checked. */
#define LEAST_CACHED_SYMBOLS 5000

void binary_close(struct binary *binary)
{
	if (binary->is_elf)
		elf_close(&binary->elf);
	if (binary->file.len)
		os_unmap(binary->file);
	if (binary->debug_file.len)
		os_unmap(binary->debug_file);
	symbols_deinit(&binary->symbols);
	strtab_deinit(&binary->made_names);
	buf_deinit(&binary->path);
	buf_deinit(&binary->debug_path);
	*binary = (struct binary){ 0 };
}

const char *binary_path(struct binary *binary)
{
	return buf_string(binary->is_elf ? &binary->elf.path : &binary->path);
}

bool binary_candidate(const struct target *target, size_t index,
		      struct buf *path)
{
	const struct strings *dirs = &target->options->dirs;
	struct span recorded = span_of(target->module->path);

	path->len = 0;
	if (index > 2 * dirs->len)
		return false;
	if (index) {
		buf_str(path, dirs->at[(index - 1) / 2]);
		buf_char(path, '/');
	}
	buf_add(path,
		index && index % 2 == 0 ? span_base_name(recorded) : recorded);
	return true;
}

const struct symbols *binary_symbols(struct binary *binary)
{
	return binary->is_elf ? elf_symbols(&binary->elf) : &binary->symbols;
}

const struct symbols *binary_cached_symbols(struct binary *binary,
					    const char *folder)
{
	struct elf *elf = &binary->elf;
	struct buf key = { 0 }, value = { 0 };
	struct cache_entry entry;
	struct elf_symtab symtab;

	if (!folder || !binary->is_elf || !elf->build_id.len ||
	    (symtab = elf_symtab(elf)).count < LEAST_CACHED_SYMBOLS)
		return binary_symbols(binary);
	cache_start_key(&key, "symbols");
	cache_add_file(&key, binary_path(binary));
	cache_add_file(&key, symtab.path);
	buf_add(&key, buf_span(&elf->build_id));
	if (!(cache_open(&entry, folder, buf_span(&key)) &&
	      elf_restore_symbols(elf, entry.value)) &&
	    symbols_save(&value, elf_symbols(elf), symtab.names))
		cache_store(folder, buf_span(&key), buf_span(&value));
	cache_close(&entry);
	buf_deinit(&key);
	buf_deinit(&value);
	return elf_symbols(elf);
}

/*
 * A symbol with no size reaches to the next one, over any function between them
 * whose symbol was stripped. The unwind tables show such a function.
 */
static const struct symbol *symbol_at(struct binary *binary, uint64_t vaddr)
{
	const struct symbols *table = binary_symbols(binary);
	const struct symbol *symbol = symbols_find(table, vaddr);
	uint64_t start;

	if ((symbol && !symbol->open) || !binary->is_elf ||
	    !elf_function_start(&binary->elf, vaddr, &start))
		return symbol;
	/* The signal trampoline's entry there starts one byte early. */
	if (vaddr == start && !(symbol && symbol->start == start)) {
		symbol = symbols_find(table, vaddr + 1);
		return symbol && symbol->start == vaddr + 1 ? symbol : NULL;
	}
	return symbol && symbol->start >= start ? symbol : NULL;
}

void binary_name_sites(struct binary *binary, struct target *target)
{
	for (size_t i = 0; i < target->site_count; i++) {
		struct site *site = &target->sites[i];
		const struct symbol *symbol =
			site->placed ? symbol_at(binary, site->vaddr) : NULL;

		if (symbol)
			site_set_symbol(target, site, span_of(symbol->name));
	}
	if (binary->elf.mini_unread)
		target->problem = PROBLEM_MINI_DEBUG_INFO;
	if (!target->options->symbols_only)
		debug_name_sites(binary, target);
}
