/*
 * Where the fields lie in the headers seen so far. A shape is a header with 0
 * for each digit. Most headers differ from an earlier one only in their digits,
 * so they need no search for their fields. Zeroed, the list is empty.
 */
#pragma once

#include "line.h"

#include "lib/base/memo.h"

struct text_shape;

struct text_shapes {
	struct memo indexes;
	struct text_shape *at;
	size_t cap;
};

void text_shapes_deinit(struct text_shapes *shapes);
/* `header` was parsed from `line`. It is kept if it has a time and no payload.
 */
void text_shapes_add(struct text_shapes *shapes, struct span line,
		     const struct text_header *header);
/* As text_parse_header, for a line of a known shape. False for any other. */
bool text_shapes_parse(const struct text_shapes *shapes, struct span line,
		       struct text_header *out);
