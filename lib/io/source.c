#include "lib/io/source.h"

#include "lib/base/mem.h"
#include "lib/os/os.h"

#include <errno.h>

#define PEEK_SIZE ((size_t)1 << 16)

struct file {
	struct source source;
	int fd;
};

struct memory {
	struct source source;
	struct span rest;
};

static size_t pull_file(struct source *source, char *to, size_t len)
{
	ptrdiff_t got = os_read(((struct file *)source)->fd, to, len);

	if (got >= 0)
		return (size_t)got;
	source->problem = strerror(errno);
	return 0;
}

static void close_file(struct source *source)
{
	os_close(((struct file *)source)->fd);
}

struct source *source_from_fd(int fd, bool owned)
{
	struct file *file = mem_alloc(1, sizeof *file);

	file->source.pull = pull_file;
	file->source.release = owned ? close_file : NULL;
	file->fd = fd;
	os_file_size(fd, &file->source.size);
	return &file->source;
}

bool source_map(struct source *source, struct span *bytes)
{
	int fd = ((struct file *)source)->fd;
	uint64_t size;

	return os_file_size(fd, &size) && size == source->size &&
	       os_map_terminated(fd, (size_t)size, bytes);
}

static size_t pull_memory(struct source *source, char *to, size_t len)
{
	struct memory *memory = (struct memory *)source;
	struct span part = span_head(memory->rest, len);

	if (part.len)
		memcpy(to, part.ptr, part.len);
	memory->rest = span_from(memory->rest, part.len);
	return part.len;
}

struct source *source_from_memory(struct span bytes)
{
	struct memory *memory = mem_alloc(1, sizeof *memory);

	memory->source.pull = pull_memory;
	memory->source.size = bytes.len;
	memory->rest = bytes;
	return &memory->source;
}

void source_free(struct source *source)
{
	while (source) {
		struct source *below = source->below;

		if (source->release)
			source->release(source);
		buf_deinit(&source->ahead);
		free(source);
		source = below;
	}
}

static size_t pull(struct source *source, char *to, size_t len)
{
	size_t got = source->ended ? 0 : source->pull(source, to, len);

	source->pulled += got;
	source->ended = !got;
	return got;
}

static struct span ahead(const struct source *source)
{
	return span_from(buf_span(&source->ahead), source->ahead_at);
}

size_t source_read(struct source *source, char *to, size_t len)
{
	struct span part = span_head(ahead(source), len);

	if (!part.len)
		return pull(source, to, len);
	memcpy(to, part.ptr, part.len);
	source->ahead_at += part.len;
	return part.len;
}

struct span source_peek(struct source *source, size_t want)
{
	struct buf *buf = &source->ahead;

	while (ahead(source).len < want && !source->ended) {
		struct span kept = ahead(source);

		if (kept.len)
			memmove(buf->ptr, kept.ptr, kept.len);
		buf->len = kept.len;
		source->ahead_at = 0;
		buf->len +=
			pull(source, buf_reserve(buf, PEEK_SIZE), PEEK_SIZE);
	}
	return ahead(source);
}

void source_consume(struct source *source, size_t len)
{
	source->ahead_at += len;
}

const char *source_problem(const struct source *source)
{
	const char *problem = NULL;

	for (; source; source = source->below)
		if (source->problem)
			problem = source->problem;
	return problem;
}

const struct source *source_bottom(const struct source *source)
{
	while (source->below)
		source = source->below;
	return source;
}
