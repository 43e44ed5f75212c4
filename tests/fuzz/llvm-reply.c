#include "tests/fuzz/fuzz.h"

#include "lib/resolve/llvm/llvm.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span text = { (const char *)data, size };
	struct llvm_row *rows = mem_resize(NULL, MAX_INLINED, sizeof *rows);
	size_t count;

	while (llvm_take_reply(&text, 0x1000, rows, &count))
		if (!count || span_has(rows[count - 1].function, "\n"))
			__builtin_trap();
	free(rows);
	return 0;
}
