#pragma once

#include "lib/collapse/collapse.h"

bool backtrace_parse(struct collapse *c, struct reader *in, void *arg);
