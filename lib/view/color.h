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

/*
 * How strongly a frame's change is coloured: from -1 (it halved or worse) to 1
 * (it doubled or more), and 0 for what sampling alone explains. `sample` is the
 * weight of one sample, or 0 if the weights are exact.
 */
double change_beyond_noise(double before, double after, double sample);
/* For a result of change_beyond_noise. */
uint32_t color_of_change(double change);
/* For a box with this share of the width, under --colordiffusion. */
uint32_t color_of_width(double share);
