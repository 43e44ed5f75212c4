#pragma once

#include "lib/collapse/collapse.h"

/* `arg` points to a bool: whether names get their file and line. */
bool heapprofile_parse(struct collapse *c, struct reader *in, void *arg);
