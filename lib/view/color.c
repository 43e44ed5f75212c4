#include "lib/view/color.h"

#include <math.h>

/*
 * The viewer's colors.js has the same ramps. Blue against orange stays apart in
 * each kind of colour blindness, where red against green does not.
 */
#define UNCHANGED 0xe2e0dc
#define GROWN 0xf0703c
#define SHRUNK 0x4a9be0
#define NARROW 0xfbe9b4
#define WIDE 0xee5f4a
/* A change has no colour up to this many deviations, and all of it one later.
 */
#define NOISE_DEVIATIONS 2

bool color_parse(struct span text, uint32_t *color)
{
	uint64_t value;
	size_t digits = text.len - 1;

	if (!span_take(&text, "#") || (digits != 3 && digits != 6) ||
	    !span_take_hex(&text, &value) || text.len)
		return false;
	if (digits == 3)
		value = ((value & 0xf00) << 8 | (value & 0xf0) << 4 |
			 (value & 0xf)) *
			0x11;
	*color = (uint32_t)value;
	return true;
}

uint32_t color_mix(uint32_t from, uint32_t to, unsigned share)
{
	uint32_t mixed = 0;

	for (unsigned shift = 0; shift < 24; shift += 8) {
		uint32_t sum = (from >> shift & 255) * (COLOR_FULL - share) +
			       (to >> shift & 255) * share;

		mixed |= (sum + COLOR_FULL / 2) / COLOR_FULL << shift;
	}
	return mixed;
}

static double linear(uint32_t channel)
{
	return pow(((channel & 255) / 255.0 + 0.055) / 1.055, 2.4);
}

/* At this luminance black and white have the same WCAG contrast, 4.58. */
bool color_is_dark(uint32_t color)
{
	return 0.2126 * linear(color >> 16) + 0.7152 * linear(color >> 8) +
		       0.0722 * linear(color) <
	       0.179;
}

void color_hex(struct buf *out, uint32_t color)
{
	const char bytes[] = { (char)(color >> 16), (char)(color >> 8),
			       (char)color };

	buf_hex_bytes(out, (struct span){ bytes, sizeof bytes });
}

void color_rgb(struct buf *out, uint32_t color)
{
	buf_str(out, "rgb(");
	buf_u64(out, color >> 16 & 255);
	buf_char(out, ',');
	buf_u64(out, color >> 8 & 255);
	buf_char(out, ',');
	buf_u64(out, color & 255);
	buf_char(out, ')');
}

void color_attribute(struct buf *out, const char *name, uint32_t color)
{
	if (color == COLOR_NONE)
		return;
	buf_char(out, ' ');
	buf_str(out, name);
	buf_str(out, "=\"#");
	color_hex(out, color);
	buf_char(out, '"');
}

/* An amount from 0 to 1 as a share for color_mix. */
static unsigned share_of(double amount)
{
	return (unsigned)lround(fmin(amount, 1) * COLOR_FULL);
}

double change_beyond_noise(double before, double after, double sample)
{
	double noise = sqrt((before + after) * sample);
	double past = 1, doublings;

	if (before == after)
		return 0;
	if (noise > 0)
		past = fabs(after - before) / noise - NOISE_DEVIATIONS;
	past = fmin(fmax(past, 0), 1);
	doublings = after >= 2 * before	  ? 1
		    : before >= 2 * after ? -1
					  : log2(after / before);
	return past * past * doublings;
}

uint32_t color_of_change(double change)
{
	return color_mix(UNCHANGED, change > 0 ? GROWN : SHRUNK,
			 share_of(fabs(change)));
}

/* The square root keeps narrow boxes apart from each other. */
uint32_t color_of_width(double share)
{
	return color_mix(NARROW, WIDE, share_of(sqrt(share)));
}
