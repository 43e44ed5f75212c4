#include "lib/base/mem.h"
#include "lib/os/windows.h"

bool os_from_utf16(struct buf *out, struct span utf16, bool big_endian)
{
	int count = (int)(utf16.len / 2), len;
	WCHAR *units = mem_alloc((size_t)count, sizeof *units);

	memcpy(units, utf16.ptr, (size_t)count * 2);
	for (int i = 0; big_endian && i < count; i++)
		units[i] = __builtin_bswap16(units[i]);
	len = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, count,
				  buf_reserve(out, (size_t)count * 3),
				  count * 3, NULL, NULL);
	free(units);
	out->len += (size_t)len;
	return len || windows_fail();
}
