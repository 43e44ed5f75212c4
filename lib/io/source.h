/*
 * Private to the reader: the bytes of an input, with compression and wide
 * encodings undone. A source is a chain of layers, each reading the one below.
 */
#pragma once

#include "lib/base/buf.h"

struct source {
	/*
	 * Returns some bytes, or 0 at the end. On failure it returns 0 too, and
	 * sets `problem`. `len` is not 0.
	 */
	size_t (*pull)(struct source *source, char *to, size_t len);
	void (*release)(struct source *source); /* may be NULL */
	struct source *below;
	const char *problem;
	uint64_t pulled, size; /* the size is 0 when unknown */
	uint64_t dense_lines;  /* lines read while past READER_BOMB_RATIO */
	/* Bytes that source_peek has pulled and source_read has yet to give. */
	struct buf ahead;
	size_t ahead_at;
	bool ended;
};

struct source *source_from_fd(int fd, bool owned);
struct source *source_from_memory(struct span bytes);
/*
 * For a source_from_fd that was opened at its start: all of the file, followed
 * by a NUL, until os_unmap. False if it must be read instead.
 */
bool source_map(struct source *source, struct span *bytes);
/* Frees the whole chain. */
void source_free(struct source *source);

size_t source_read(struct source *source, char *to, size_t len);
/* At least `want` bytes unless the source ends first. */
struct span source_peek(struct source *source, size_t want);
void source_consume(struct source *source, size_t len);
/* The first failure in the chain, or NULL. */
const char *source_problem(const struct source *source);
const struct source *source_bottom(const struct source *source);

/* Each returns a decoding layer over `below`, or `below` if it needs none. */
struct source *source_decompress(struct source *below);
struct source *source_transcode(struct source *below);
/* True for text that starts with NULs between its characters: "a\0b\0c\0". */
bool source_is_wide(struct span text);
