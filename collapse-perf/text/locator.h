/*
 * --locations for text. What a printed address means depends on perf's version,
 * and shows only once all of a module's rows are known. So each frame first
 * points at a struct printed_frame, and gets its location at the end. Zero a
 * struct text_locator and set its profile.
 */
#pragma once

#include "line.h"

#define NOT_PRINTED UINT64_MAX

struct printed_frame {
	uint64_t position; /* of its first line; see text_position */
	uint64_t printed;
	uint64_t into_function, file_offset; /* or NOT_PRINTED */
	uint32_t path;			     /* in `paths`, or PROFILE_NONE */
	uint32_t function; /* a frame with its bare name, or PROFILE_NONE */
	bool inlined, kernel, jit;
	/* Found at the end: module 0 means nowhere. */
	uint32_t module;
	uint64_t address;
};

struct text_mapping {
	uint64_t start, length, file_offset;
	uint32_t path;
	const char *build_id;
	uint64_t position;
};

struct text_locator {
	struct profile *profile;
	/* Private. */
	uint32_t module; /* of the frames that point at a row */
	struct printed_frame *at;
	size_t len, cap;
	struct text_mapping *mappings;
	size_t mapping_count, mapping_cap;
	struct ids callers; /* by frame: the same as a return address */
	struct strtab paths;
	struct buf name;
};

void locator_deinit(struct text_locator *locator);
/* Returns `frame`, pointing at a new row for its row. */
uint32_t locator_add(struct text_locator *locator, uint32_t frame,
		     const struct text_row *text, uint64_t position);
void locator_set_inlined(struct text_locator *locator, uint32_t frame);
/* "MMAP2 7/7: [0x5615d000(0x1000) @ 0x1000 <3aab2d>]: r-xp /srv/app" */
void locator_add_mapping(struct text_locator *locator, struct span record,
			 uint64_t position);
/* Tells return addresses and inlined frames apart in a chain, leaf first. */
void locator_mark_chain(struct text_locator *locator, struct ids *frames);
/*
 * Takes over the rows and mappings of `from`, and points the frames of its
 * profile at them. That profile is then only fit to be merged into `to`'s.
 */
void locator_absorb(struct text_locator *to, struct text_locator *from);
/* Gives the profile's frames their locations, and says where that fails. */
void locator_finish(struct text_locator *locator, struct reader *in);

/* The rows and mappings of one path, by their indexes. */
struct text_group {
	const char *path;
	const uint32_t *rows;		     /* as indexes */
	const struct text_mapping *mappings; /* in order of start */
	size_t row_count, mapping_count;
};

/*
 * Private, in place.c: sets the module and address of a group's rows. Returns
 * NULL, or the reason why none of them can be located.
 */
const char *text_place(struct text_locator *locator,
		       const struct text_group *group);
