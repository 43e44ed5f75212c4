/* Takes the place of lib/object/libdw in a build without libdw. */
#include "lib/object/dwarf/dwarf.h"

bool dwarf_unpack(struct buf *out, const struct elf_image *image)
{
	(void)out;
	(void)image;
	return false;
}

bool dwarf_answer(struct answers *answers, const struct dwarf_query *query)
{
	(void)answers;
	(void)query;
	return false;
}

const char *dwarf_reader(void)
{
	return NULL;
}
