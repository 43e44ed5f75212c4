/* gperftools' binary CPU profile. */
#pragma once

#include "addresses.h"

bool cpu_is_profile(struct span bytes);
bool cpu_read(struct addresses *addresses, struct span bytes);
