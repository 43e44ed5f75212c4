#include "tests/fuzz/fuzz.h"

#include "lib/object/dwarf/dwarf.h"

#define ADDRESSES 64

/* What goes into the cache must come out of it unchanged. */
static void check_stored(const struct answers *answers)
{
	struct buf first = { 0 }, second = { 0 };
	struct answers parsed;

	answers_init(&parsed);
	answers_format(&first, answers);
	if (!answers_parse(&parsed, buf_span(&first)))
		__builtin_trap();
	answers_format(&second, &parsed);
	if (!span_equal(buf_span(&first), buf_span(&second)))
		__builtin_trap();
	answers_deinit(&parsed);
	buf_deinit(&first);
	buf_deinit(&second);
}

static void look_up(struct answers *answers, struct elf *elf)
{
	uint64_t addresses[ADDRESSES];
	struct dwarf_query query = {
		.symbols = elf_symbols(elf),
		.code_start = elf_code_start(elf) % UINT32_MAX,
		.addresses = addresses,
		.count = ADDRESSES,
	};
	struct buf unpacked = { 0 };

	for (size_t i = 0; i < ADDRESSES; i++)
		addresses[i] = query.code_start + 2 * i;
	dwarf_packing(&elf->image);
	if (dwarf_unpack(&unpacked, &elf->image) && dwarf_reader()) {
		query.file = buf_span(&unpacked);
		dwarf_answer(answers, &query);
	}
	buf_deinit(&unpacked);
}

/* The input is an ELF file with debug info, or else an entry of the cache. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span bytes = { (const char *)data, size };
	struct answers answers;
	struct elf elf;

	answers_init(&answers);
	if (elf_init_memory(&elf, bytes)) {
		look_up(&answers, &elf);
		elf_close(&elf);
	} else {
		answers_parse(&answers, bytes);
	}
	check_stored(&answers);
	answers_deinit(&answers);
	return 0;
}
