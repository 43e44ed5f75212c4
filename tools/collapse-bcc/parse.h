#pragma once

#include "lib/collapse/collapse.h"

/* `arg` points to the string of --unit, or to NULL. */
bool bcc_parse(struct collapse *c, struct reader *in, void *arg);
