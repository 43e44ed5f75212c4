/* VTune's top-down report, as CSV. */
#pragma once

#include "lib/collapse/collapse.h"

/* With `modules`, frames are "module`function". */
bool parse_vtune(struct collapse *c, struct reader *in, bool modules);
