/* Reads, through `perf script`, the recordings that we cannot parse. */
#pragma once

#include "collapse-perf/file/file.h"
#include "perf.h"

/* Adds a recording whose `needs_perf` is set, through `perf script`. */
bool data_script_parse(struct collapse *c, struct data_file *file,
		       struct perf_options *options);
