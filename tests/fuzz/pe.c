/* PE files, and the header of a PDB. */
#include "tests/fuzz/lookups.h"

#include "lib/object/pe.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span bytes = { (const char *)data, size };
	struct symbols table = { 0 };
	struct strtab names = { 0 };
	struct buf ids = { 0 };
	struct pe pe;

	buf_hex_bytes(&ids, pdb_read_id(bytes).guid);
	if (pe_read(&pe, bytes)) {
		pe_add_build_id(&pe, &ids);
		pe_add_code_id(&pe, &ids);
		buf_add(&ids, pe.pdb_path);
		pe_add_symbols(&pe, &table, &names);
		symbols_finish(&table);
		look_up_symbols(&table);
	}
	symbols_deinit(&table);
	strtab_deinit(&names);
	buf_deinit(&ids);
	return 0;
}
