/* Colours, as 0xRRGGBB. */
#pragma once

#include "lib/base/buf.h"

#define COLOR_NONE UINT32_MAX
/* The `share` of color_mix that gives all of the second colour. */
#define COLOR_FULL 255

/* "#rrggbb" or "#rgb". */
bool color_parse(struct span text, uint32_t *color);
uint32_t color_mix(uint32_t from, uint32_t to, unsigned share);
/* Whether white stands out against it more than black does. */
bool color_is_dark(uint32_t color);
/* Appends "rrggbb". */
void color_hex(struct buf *out, uint32_t color);
/* Appends "rgb(r,g,b)". */
void color_rgb(struct buf *out, uint32_t color);
/* Appends ` name="#rrggbb"`, or nothing for COLOR_NONE. */
void color_attribute(struct buf *out, const char *name, uint32_t color);

/* For a change from -1, the largest fall, to 1, the largest rise. */
uint32_t color_of_change(double change);
/* For a box with this share of the width, under --colordiffusion. */
uint32_t color_of_width(double share);
