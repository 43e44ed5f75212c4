/* Decompression, encodings and telling the formats apart. */
#include "tests/fuzz/fuzz.h"

#include "lib/io/detect.h"
#include "lib/io/diag.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span bytes = { (const char *)data, size }, line;
	struct reader in;

	diag_init("fuzz");
	reader_init_memory(&in, "input", bytes);
	if (format_detect(&in) >= FORMAT_COUNT)
		__builtin_trap();
	while (reader_next(&in, &line)) {
		if (line.len && memchr(line.ptr, '\n', line.len))
			__builtin_trap();
	}
	reader_close(&in);
	return 0;
}
