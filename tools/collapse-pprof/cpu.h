/* gperftools' binary CPU profile. */
#pragma once

#include "lib/collapse/addresses.h"
#include "pprof.h"

bool cpu_is_profile(struct span bytes);
bool cpu_read(struct pprof *pprof, struct addresses *addresses,
	      struct span bytes);
