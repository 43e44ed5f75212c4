#include "tests/fuzz/lookups.h"

#include "lib/object/elf.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span bytes = { (const char *)data, size };
	struct buf id = { 0 };
	struct elf elf;
	uint64_t vaddr;

	elf_notes_build_id(bytes, &id);
	buf_deinit(&id);
	if (!elf_init_memory(&elf, bytes))
		return 0;
	if (elf_offset_to_vaddr(&elf, size / 2, &vaddr))
		elf_is_code(&elf, vaddr + elf_base(&elf));
	elf_code_shares_first_page(&elf);
	elf_code_hash(&elf);
	elf_dwarf_path(&elf);
	look_up_symbols(elf_symbols(&elf));
	elf_find_function(&elf, SPAN("main"), size, &vaddr);
	elf_close(&elf);
	return 0;
}
