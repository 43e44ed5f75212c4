#include "tests/fuzz/lookups.h"

#include "lib/object/macho.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span bytes = { (const char *)data, size };
	struct symbols table = { 0 };
	struct macho macho;

	macho_read(&macho, bytes, SPAN("0123"));
	if (macho_read(&macho, bytes, SPAN("")) != VERDICT_SAME)
		return 0;
	macho_add_symbols(&macho, &table);
	symbols_finish(&table);
	look_up_symbols(&table);
	symbols_deinit(&table);
	return 0;
}
