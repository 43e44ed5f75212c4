/* The table of --threads. */
#pragma once

#include "lib/view/table.h"

/* Lists the threads of a profile that has times. Returns the exit status. */
int threads_print(const struct profile *profile,
		  const struct table_options *options);
