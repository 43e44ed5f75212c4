/*
 * --locations for text. What a printed address means depends on the perf that
 * printed it, and shows only once all of a module's rows are known. So frames
 * first point at a site, the facts of their row, and get their locations at the
 * end. Zero a struct text_sites and set its profile.
 */
#pragma once

#include "line.h"

#define NOT_PRINTED UINT64_MAX

struct text_site {
	uint64_t printed;
	uint64_t into_function, file_offset; /* or NOT_PRINTED */
	uint32_t path;			     /* in `paths`, or PROFILE_NONE */
	uint32_t function; /* a frame with its bare name, or PROFILE_NONE */
	bool inlined, kernel;
	/* Found at the end: module 0 means nowhere. */
	uint32_t module;
	uint64_t address;
};

struct text_mapping {
	uint64_t start, length, file_offset;
	uint32_t path;
	const char *build_id;
};

struct text_sites {
	struct profile *profile;
	/* Private. */
	uint32_t module; /* of the frames that point at a site */
	struct text_site *at;
	size_t len, cap;
	struct text_mapping *mappings;
	size_t mapping_count, mapping_cap;
	struct strtab paths;
	struct buf name;
};

void text_sites_deinit(struct text_sites *sites);
/* Returns `frame`, pointing at a new site for its row. */
uint32_t text_sites_add(struct text_sites *sites, uint32_t frame,
			const struct text_row *text);
void text_sites_set_inlined(struct text_sites *sites, uint32_t frame);
/* "MMAP2 7/7: [0x5615d000(0x1000) @ 0x1000 <3aab2d>]: r-xp /srv/app" */
void text_sites_add_mapping(struct text_sites *sites, struct span record);
/* Tells return addresses and inlined frames apart in a chain, leaf first. */
void text_sites_mark_chain(struct text_sites *sites, struct ids *frames);
/* Gives the profile's frames their locations, and says where that fails. */
void text_sites_resolve(struct text_sites *sites, struct reader *in);

/* The sites and mappings of one path, by their indexes. */
struct text_group {
	const char *path;
	const uint32_t *sites, *mappings; /* the latter in order of start */
	size_t site_count, mapping_count;
};

/*
 * Private: sets the module and address of a group's sites. Returns NULL, or why
 * none of them has a place. See text_place.c.
 */
const char *text_place(struct text_sites *sites,
		       const struct text_group *group);
