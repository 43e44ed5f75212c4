#include "tests/fuzz/lookups.h"

#include "lib/base/mem.h"
#include "lib/object/go/go.h"

/* In the unwind tables, and in Go's table. */
static void look_up_code(struct elf *elf, uint64_t vaddr)
{
	const struct go_table *go = elf_go_table(elf);
	struct go_call calls[4];
	struct go_frame frame;
	uint64_t start;

	if (elf_function_start(elf, vaddr, &start) && start > vaddr)
		__builtin_trap();
	if (!go)
		return;
	go_frame_at(go, vaddr, &frame);
	for (size_t i = go_calls_at(go, vaddr, calls, COUNT_OF(calls)); i--;)
		if (strlen(calls[i].name) > elf->image.bytes.len ||
		    strlen(calls[i].file) > elf->image.bytes.len)
			__builtin_trap();
}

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
	for (uint64_t at = 0; at < size; at += 1 + size / 256)
		if (elf_offset_to_vaddr(&elf, at, &vaddr))
			look_up_code(&elf, vaddr);
	elf_find_function(&elf, SPAN("main"), size, &vaddr);
	elf_close(&elf);
	return 0;
}
