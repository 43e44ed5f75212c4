/* palette.map: what is read must write and read back the same. */
#include "tests/fuzz/fuzz.h"

#include "flamegraph/palette_map.h"
#include "lib/io/diag.h"
#include "lib/os/os.h"

#define PATH "fuzz-palette.map"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct palette_map first = { 0 }, second = { 0 };

	diag_init("fuzz");
	if (!os_replace_file(PATH, (struct span){ (const char *)data, size }))
		__builtin_trap();
	/* With the root's line first, no name can pass for a file's signature.
	 */
	if (palette_map_read(&first, PATH)) {
		palette_map_keep(&first, SPAN(""), 0);
		if (!palette_map_write(&first, PATH) ||
		    !palette_map_read(&second, PATH) ||
		    first.names.count != second.names.count)
			__builtin_trap();
	}
	palette_map_deinit(&first);
	palette_map_deinit(&second);
	return 0;
}
