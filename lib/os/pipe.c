#define _GNU_SOURCE

#include "lib/os/pipe.h"

#ifdef __linux__
#include "lib/base/mem.h"
#include "lib/os/os.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

/* Output is given by the page after this much, in pieces of that much. */
#define GIVE_AFTER ((size_t)4 << 20)
#define LEAST_GIVEN ((size_t)1 << 15)

static bool is_pipe(int fd)
{
	struct stat status;

	return fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode);
}

void pipe_widen(int fd)
{
	fcntl(fd, F_SETPIPE_SZ, 1 << 20);
}

/*
 * While the kernel copies from a pipe, its writer spins on the pipe's lock. So
 * the pages are moved to a pipe of our own, and copied from there.
 */
ptrdiff_t pipe_read_input(char *to, size_t len)
{
	static int relay[2];
	static bool tried, usable;
	ssize_t moved;

	if (!tried) {
		tried = true;
		usable = is_pipe(OS_STDIN) && pipe2(relay, O_CLOEXEC) == 0;
		/* Messages for a closed stream must not come back as input. */
		usable = usable && relay[1] > OS_STDERR;
		if (usable)
			pipe_widen(relay[1]);
	}
	moved = usable ? splice(OS_STDIN, NULL, relay[1], NULL, len, 0) : 0;
	for (ssize_t done = 0, got; done < moved; done += got)
		if ((got = read(relay[0], to + done, (size_t)(moved - done))) <
		    0)
			return -1;
	return moved > 0 ? moved : 0;
}

/*
 * Puts a fresh huge page at `page`. The pipe keeps the old one, which is thus
 * never changed. False if the system gave small ones, which cost more than a
 * plain write.
 */
static bool renew(char *page)
{
	size_t small = (size_t)sysconf(_SC_PAGESIZE);
	unsigned char present = 0;

	if (madvise(page, MEM_HUGE_PAGE, MADV_DONTNEED) != 0)
		return false;
	*(volatile char *)page = 0;
	mincore(page + MEM_HUGE_PAGE - small, small, &present);
	return present & 1;
}

static char *map_huge_page(void)
{
	char *area = mmap(NULL, 2 * MEM_HUGE_PAGE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED)
		return NULL;
	area += -(uintptr_t)area % MEM_HUGE_PAGE;
	return madvise(area, MEM_HUGE_PAGE, MADV_HUGEPAGE) ? NULL : area;
}

/* For a plain write, the kernel allocates, clears and charges page by page. */
struct span pipe_give_output(struct span bytes)
{
	static size_t written, used = MEM_HUGE_PAGE;
	static char *page;
	static bool tried;

	if (written < GIVE_AFTER) {
		written += bytes.len;
		return bytes;
	}
	if (!tried && is_pipe(OS_STDOUT))
		page = map_huge_page();
	tried = true;
	while (page && bytes.len >= LEAST_GIVEN) {
		struct span part = span_head(bytes, MEM_HUGE_PAGE - used);
		ssize_t given = -1;

		if (part.len) {
			memcpy(page + used, part.ptr, part.len);
			given = vmsplice(
				OS_STDOUT,
				&(struct iovec){ page + used, part.len }, 1, 0);
		} else if (renew(page)) {
			used = 0;
			continue;
		}
		if (given <= 0) {
			page = NULL;
			break;
		}
		used += (size_t)given;
		bytes = span_from(bytes, (size_t)given);
	}
	return bytes;
}
#else
void pipe_widen(int fd)
{
	(void)fd;
}

ptrdiff_t pipe_read_input(char *to, size_t len)
{
	(void)to;
	(void)len;
	return 0;
}

struct span pipe_give_output(struct span bytes)
{
	return bytes;
}
#endif
