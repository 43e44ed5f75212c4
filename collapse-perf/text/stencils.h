/*
 * Where the fields lie in the headers seen so far. A stencil is a header with 0
 * for each digit. Most headers differ from an earlier one only in their digits,
 * so they need no search for their fields. Zeroed, the list is empty.
 */
#pragma once

#include "line.h"

#include "lib/base/hash/memo.h"

struct text_stencil;

struct text_stencils {
	struct memo indexes;
	struct text_stencil *at;
	size_t cap;
};

void text_stencils_deinit(struct text_stencils *stencils);
/* Keeps the header of `line`, if it has a time and no payload. */
void text_stencils_add(struct text_stencils *stencils, struct span line,
		       const struct text_header *header);
/* As text_parse_header, for a line of a known stencil. False for any other. */
bool text_stencils_parse(const struct text_stencils *stencils, struct span line,
			 struct text_header *out);
