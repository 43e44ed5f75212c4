/* Output through gzip. */
#pragma once

#include "lib/base/buf.h"
#include "lib/io/writer.h"

#define ZLIB_CONST
#include <zlib.h>

struct gzip {
	struct buf pending; /* append to this */
	/* Private. */
	struct writer *out;
	z_stream stream;
};

/* False, reported, when zlib cannot start; then there is nothing to close. */
bool gzip_init(struct gzip *gzip, struct writer *out);
/* Compresses what is pending, once that is worth it. */
void gzip_drain(struct gzip *gzip);
void gzip_close(struct gzip *gzip);
