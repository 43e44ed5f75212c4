/* Visual Studio's call tree, as CSV: from sampling or from instrumentation. */
#pragma once

#include "lib/collapse/collapse.h"

bool parse_vsprof(struct collapse *c, struct reader *in);
