/* Takes the place of xz.c in a build without liblzma. */
#include "lib/object/stripped/xz.h"

bool xz_unpack(struct buf *out, struct span packed)
{
	(void)out;
	(void)packed;
	return false;
}

const char *xz_failure(void)
{
	return "this build has no liblzma";
}
