/* The aggregations that DTrace prints. */
#pragma once

#include "frames.h"

bool parse_dtrace(struct collapse *c, struct reader *in, struct frames *frames);
