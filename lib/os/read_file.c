#include "lib/os/os.h"

#define CHUNK ((size_t)1 << 16)

bool os_read_file(const char *path, struct buf *out)
{
	int fd = os_open_regular(path);
	ptrdiff_t got;

	if (fd < 0)
		return false;
	while ((got = os_read(fd, buf_reserve(out, CHUNK), CHUNK)) > 0)
		out->len += (size_t)got;
	os_close(fd);
	return got == 0;
}
