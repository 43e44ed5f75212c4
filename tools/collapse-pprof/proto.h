/* profile.proto, as Go and most newer profilers write it. */
#pragma once

#include "pprof.h"

bool proto_read(struct pprof *pprof, struct span bytes);
