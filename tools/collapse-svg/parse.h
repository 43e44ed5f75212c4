/* <pep:profile>, as flamegraph(1) describes it. */
#pragma once

#include "lib/collapse/collapse.h"

bool svg_parse(struct collapse *c, struct reader *in, void *arg);
