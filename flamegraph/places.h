/*
 * Where the frames are: the binary, source file and line of each, and whose
 * code that is. People send graphs around, so a binary keeps only its file
 * name, and a home folder becomes "~".
 */
#pragma once

#include "lib/profile/code.h"

struct place {
	uint32_t name;	       /* the frame with this name and no location */
	uint32_t frame;	       /* one frame that is at this place */
	uint32_t binary, file; /* in `paths` */
	uint32_t line;	       /* 0 if unknown */
	enum code_kind kind;
	double weight;
};

/* Zeroed, or for a profile with no locations, there are none. */
struct places {
	struct strtab paths; /* the first is "", for an unknown one */
	struct place *at;    /* by name, and the heaviest of a name first */
	uint32_t count;
	uint32_t *index; /* by frame of the tree: its place */
};

void places_init(struct places *places, struct profile *profile);
void places_deinit(struct places *places);
/* Makes the frames of one place one frame: that place's `frame`. */
void places_merge_frames(const struct places *places, struct profile *profile);
/* For layout_init: all frames, those of the places first and in their order. */
uint32_t *places_sort_frames(const struct places *places,
			     const struct profile *profile);
/* Keeps only the heaviest line of each name in each binary and file. */
void places_keep_hottest(struct places *places);
