/*
 * Where a named frame is in the source. Such a frame has a location in a module
 * of the kind ADDRESS_LINE, which stands for one source file of one binary, and
 * its address is the line's number. So a function has a frame for each of its
 * lines, all with one name, and profile_drop_locations makes them one again.
 */
#pragma once

#include "lib/profile/profile.h"

/* The strings are the profile's, and "" if unknown. */
struct source_line {
	const char *binary, *file;
	uint32_t line; /* 0 if unknown */
};

/*
 * The frame with the name of `frame`, at a line of a source file. `module` is
 * the binary that holds it. Each of the three may be unknown: 0, "" and 0.
 */
uint32_t profile_at_line(struct profile *profile, uint32_t frame,
			 uint32_t module, struct span file, uint32_t line);
/* True when the frame's location is such a line, which needs no naming. */
static inline bool profile_is_named(const struct profile *profile,
				    uint32_t frame)
{
	return profile->modules[profile->frames[frame].module].kind ==
	       ADDRESS_LINE;
}

/* What is known of any frame: one with an address has only its binary. */
struct source_line profile_source(const struct profile *profile,
				  uint32_t frame);
