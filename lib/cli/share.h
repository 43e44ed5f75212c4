/* Percentages that users give, compared exactly with weights of any size. */
#pragma once

#include "lib/cli/options.h"

#include <stdint.h>

/* A share counts millionths of a percent, so this is 100%. */
#define SHARE_WHOLE UINT64_C(100000000)

/* uint64_t: takes "2.5" or "2.5%", which may be over 100. */
option_fn option_share;
/* Negative, zero or positive as `part` is below, at or above that share. */
int share_compare(uint64_t part, uint64_t whole, uint64_t share);
/* `weight` times `to` over `from`, rounded; `weight` is at most `from`. */
uint64_t share_scale(uint64_t weight, uint64_t from, uint64_t to);
