/* Checks the values of options. Each comment names the type of the target. */
#pragma once

#include "settings.h"

option_fn value_width, value_size, value_ratio, value_factor; /* double */
option_fn value_min_width; /* struct min_width */
option_fn value_limit;	   /* uint64_t */
option_fn value_count;	   /* const char * */
option_fn value_encoding;  /* const char *, in upper case for UTF-8 */
option_fn value_palette;   /* const struct palette * */
option_fn value_color, value_stroke, value_background;	 /* uint32_t */
option_fn value_hash, value_deterministic, value_random; /* struct shading */
