#include "lib/os/os.h"

#include <iconv.h>

bool os_from_utf16(struct buf *out, struct span utf16, bool big_endian)
{
	iconv_t decoder =
		iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
	size_t room = utf16.len / 2 * 3;
	char *from = (char *)utf16.ptr, *to = buf_reserve(out, room);
	bool ok;

	if ((intptr_t)decoder == -1)
		return false;
	ok = iconv(decoder, &from, &utf16.len, &to, &room) != (size_t)-1;
	out->len = (size_t)(to - out->ptr);
	iconv_close(decoder);
	return ok;
}
