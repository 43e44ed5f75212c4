/* Frames for the functions that have no symbol: "[libz.so.1+0x4a2c0]". */
#include "lib/resolve/binary.h"
#include "lib/resolve/sources.h"

#include "lib/names/names.h"

/*
 * An ELF function is known by its address in the file, which objdump and
 * addr2line take; a Mach-O one by its distance from the image's base.
 */
static bool function_start(struct binary *binary, uint64_t vaddr,
			   uint64_t *start)
{
	const struct symbol *unnamed;

	if (binary->is_elf)
		return elf_function_start(&binary->elf, vaddr, start);
	unnamed = symbols_find(&binary->symbols, vaddr);
	if (unnamed)
		*start = unnamed->start - binary->base;
	return unnamed;
}

void binary_bound_sites(struct binary *binary, struct target *target)
{
	struct span path = span_of(target->module->path);
	struct buf name = { 0 };

	for (size_t i = 0; i < target->site_count; i++) {
		struct site *site = &target->sites[i];
		struct witness witness = witness_of(site);
		bool borrowed;
		uint64_t start;

		if (!site_is_open(site) || !site->placed)
			continue;
		borrowed = identity_name_is_borrowed(binary_symbols(binary),
						     &witness);
		if (!borrowed && identity_name_is_real(site->fallback))
			continue;
		name.len = 0;
		if (function_start(binary, site->vaddr, &start))
			name_from_bounds(&name, path, start);
		else if (borrowed)
			name_from_module(&name, path);
		site->made_name =
			strtab_intern(&target->strings, buf_span(&name));
	}
	buf_deinit(&name);
}

void use_made_names(struct targets *targets)
{
	for (size_t i = 1; i < targets->count; i++) {
		struct target *target = &targets->at[i];

		for (size_t k = 0; k < target->site_count; k++) {
			struct site *site = &target->sites[k];

			if (site_is_open(site) && site->made_name)
				site_add_call(
					target, site,
					(struct call){
						.name = site->made_name });
		}
	}
}
