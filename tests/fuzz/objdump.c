#include "tests/fuzz/fuzz.h"

#include "tools/folded-annotate/objdump.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct code_range range = { .start = 0x1000, .end = 0x2000 };
	struct disassembly code = { 0 };

	buf_add(&code.text, (struct span){ (const char *)data, size });
	objdump_parse(&code, &range);
	for (size_t i = 0; i < code.count; i++)
		if (!code.at[i].text.len || span_has(code.at[i].text, "\t") ||
		    (i && code.at[i].address <= code.at[i - 1].address))
			__builtin_trap();
	disassembly_deinit(&code);
	return 0;
}
