/* heaptrack's data file, as heaptrack_interpret writes it. */
#pragma once

#include "heap.h"

/* A collapser's functions; `arg` is unused. */
bool heaptrack_prepare(struct collapse *c, void *arg);
bool heaptrack_parse(struct collapse *c, struct reader *in, void *arg);
