/* A streaming tokenizer for the subset of Scheme that gxprof.out uses. */
#pragma once

#include "lib/io/reader.h"

enum token {
	TOKEN_END, /* also after a failure, or inside an unfinished name */
	TOKEN_OPEN,
	TOKEN_CLOSE,
	TOKEN_NAME,
};

/* Zero the private fields. It keeps the reader's `line` up to date. */
struct scheme {
	struct reader *in;
	/* Private. */
	struct span window;
	size_t at;
	bool last_window;
};

/* `name` is as it was printed, and lasts until the next call. */
enum token scheme_next(struct scheme *scheme, struct span *name);
/* The place of the next byte in the input, from 1. */
uint64_t scheme_position(const struct scheme *scheme);
/* Appends a printed name without its bars and escapes. */
void scheme_decode(struct buf *out, struct span name);
