/* Takes the place of libdw.c in a build with LIBDW=no. */
#include "lib/object/cfi/private.h"

bool cfi_has_tables(void)
{
	return false;
}

struct cfi_tables *cfi_tables_open(struct elf *elf)
{
	(void)elf;
	return NULL;
}

void cfi_tables_close(struct cfi_tables *tables)
{
	(void)tables;
}

bool cfi_tables_find(struct cfi_tables *tables, enum cfi_machine machine,
		     uint64_t vaddr, struct cfi_draft *draft)
{
	(void)tables;
	(void)machine;
	(void)vaddr;
	(void)draft;
	return false;
}
