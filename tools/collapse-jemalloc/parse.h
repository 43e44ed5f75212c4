#pragma once

#include "lib/collapse/collapse.h"

/* `arg` points to a bool: whether to keep the allocator's frames. */
bool jemalloc_parse(struct collapse *c, struct reader *in, void *arg);
