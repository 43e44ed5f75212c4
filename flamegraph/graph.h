/* All that goes into one SVG, and the parts that write it. */
#pragma once

#include "lib/io/writer.h"
#include "lib/view/layout.h"
#include "nameattr.h"
#include "palette_map.h"
#include "places.h"
#include "settings.h"
#include "timing.h"

/* The frame that takes the weight of those that --max-frames leaves out. */
#define PRUNED_NAME "[pruned]"

enum color_by {
	BY_NAME,
	BY_WIDTH,
	BY_TOTAL_CHANGE,
	BY_SELF_CHANGE
};

/* An entry of the legend. */
struct key {
	const char *label;
	uint32_t color; /* or COLOR_NONE */
	char mark;	/* 'k' or 'i' for the line on such frames, or 0 */
};

struct graph {
	const struct settings *settings;
	struct profile profile;
	struct nameattr attributes;
	struct places places;
	struct timing timing;
	struct layout layout; /* of the static boxes */
	uint64_t whole;	      /* the weight of the full width */
	uint64_t padding;     /* the part of it that --total adds */

	/* From embed_profile. */
	struct ids frames; /* those with weight, in byte order */
	struct ids listed; /* those in the embedded tree, in byte order */
	uint64_t pruned;   /* how many boxes the embedded tree lacks */

	/* From paint_init. */
	enum color_by color_by;
	const struct palette *palette;
	uint32_t *colors, *waker_colors; /* by frame; the second may be NULL */
	uint32_t root_color;
	double sample_weight; /* for change_beyond_noise */
	bool marks;	      /* kernel and inlined frames are underlined */
	struct key keys[PALETTE_MAX_KEYS + 2];
	size_t key_count;
};

/* A frame's name with its suffix; the root's is empty. */
static inline struct span graph_name(const struct graph *graph, uint32_t frame)
{
	return frame == PROFILE_NONE ? SPAN("")
				     : profile_name(&graph->profile, frame);
}

/* Writes the whole document, around what embed_profile made. */
void page_write(struct writer *writer, const struct graph *graph,
		struct span embedded);
/* Writes a part of it, in the encoding that was asked for. */
void page_emit(struct writer *writer, const struct settings *settings,
	       struct span part);
