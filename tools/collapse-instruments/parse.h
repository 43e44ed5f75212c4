#pragma once

#include "lib/collapse/collapse.h"

bool instruments_parse(struct collapse *c, struct reader *in, void *arg);
