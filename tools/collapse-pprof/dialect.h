/* Tells pprof's dialects apart. */
#pragma once

#include "pprof.h"

/* Adds pprof->in, whichever of them it holds. */
bool dialect_read(struct pprof *pprof);
