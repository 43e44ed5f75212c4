#include "lib/resolve/binary.h"

#include "lib/resolve/llvm/llvm.h"

#include "lib/os/os.h"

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
	buf_deinit(&binary->debug_path);
	*binary = (struct binary){ 0 };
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

static const char *debug_info_path(struct binary *binary)
{
	if (binary->is_elf)
		return elf_dwarf_path(&binary->elf);
	return binary->debug_path.len ? buf_string(&binary->debug_path) : NULL;
}

void binary_name_sites(struct binary *binary, struct target *target)
{
	const struct resolve_options *options = target->options;
	const struct symbols *table = binary_symbols(binary);
	struct debug_info info = { .arch = binary->arch, .pdb = binary->pdb };

	for (size_t i = 0; i < target->site_count; i++) {
		struct site *site = &target->sites[i];
		const struct symbol *symbol =
			site->placed ? symbols_find(table, site->vaddr) : NULL;

		if (symbol)
			site_set_symbol(target, site, span_of(symbol->name));
	}
	if (!options->symbolizer && !options->lines)
		return;
	info.path = debug_info_path(binary);
	if (info.path && !options->symbolizer)
		target->problem = PROBLEM_NO_SYMBOLIZER;
	else if (info.path && !llvm_name_sites(target, &info))
		target->problem = PROBLEM_SYMBOLIZER;
}
