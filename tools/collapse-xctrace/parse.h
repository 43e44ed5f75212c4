/* The XML of `xctrace export`. */
#pragma once

#include "export.h"

bool parse_export(struct export *x, struct reader *in);
