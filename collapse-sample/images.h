/*
 * The Binary Images list. It follows the call graph, so frames first get their
 * run-time addresses, which images_place then turns into locations.
 */
#pragma once

#include "lib/profile/profile.h"

struct image;

/* Zeroed, it is empty. */
struct images {
	bool no_demangle; /* for each image's module */
	size_t count;
	/* Private. */
	struct image *at;
	size_t cap;
	uint32_t runtime;
};

/* The frame at a run-time address. */
uint32_t images_locate(struct images *images, struct profile *profile,
		       uint32_t frame, uint64_t address);
/* Adds a line of the list. Any other line is ignored. */
void images_add(struct images *images, struct profile *profile,
		struct span line);
/*
 * Moves every frame from images_locate to its image, or leaves it with its name
 * alone, and empties the list. Node indexes change.
 */
void images_place(struct images *images, struct profile *profile);
void images_deinit(struct images *images);
