/* Colours by name. A name's colour never depends on the rest of the graph. */
#pragma once

#include "lib/profile/code.h"

#define PALETTE_NAMES                                                          \
	"warm, hot, mem, io, wakeup, chain, java, js, perl, python, rust, "    \
	"red, green, blue, aqua, yellow, purple or orange"
#define BACKGROUND_NAMES "yellow, blue, green, grey"
#define PALETTE_MAX_KEYS 8

/* The keys of palette_by_origin. */
enum origin_key {
	KEY_OWN,
	KEY_LIBRARY,
	KEY_KERNEL,
	KEY_JIT,
	KEY_WAKER,
	KEY_WAITING,
	KEY_NO_CODE /* threads, and frames of no known module */
};

struct hue;

/* One kind of frame that a palette tells from the others. */
struct palette_key {
	const struct hue *hue;
	const char *label; /* for the legend; NULL if there is nothing to say */
};

struct palette {
	const char *name;
	/* For background_find; NULL for the plain one. */
	const char *background;
	/* The index of a name's key; NULL when there is only one. */
	unsigned (*classify)(struct span name);
	struct palette_key keys[PALETTE_MAX_KEYS];
	bool shows_kinds; /* kernel and inlined frames have keys of their own */
	bool shows_wakers; /* all frames past a "--" frame take key 1 */
};

/* How a name picks its shade of a hue. */
struct shading {
	bool by_ends; /* --hash */
	uint64_t seed;
};

/* NULL if there is none of that name. */
const struct palette *palette_find(const char *name);
/*
 * The default where modules are known. Its `classify` sees only what a name
 * says: palette_classify_code adds what the module does.
 */
const struct palette *palette_by_origin(void);
bool background_find(const char *name, uint32_t *color);

/* Names come with their suffix; the root's is empty. */
unsigned palette_classify(const struct palette *palette, struct span name);
/* The same for a frame whose code is of a known kind. */
unsigned palette_classify_code(const struct palette *palette, struct span name,
			       enum code_kind kind);
uint32_t palette_color(const struct palette *palette, unsigned key,
		       struct span name, struct shading shading);
/* The middle shade, for the legend. */
uint32_t palette_swatch(const struct palette *palette, unsigned key);
