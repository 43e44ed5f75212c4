/* What a graph says of its recording. Each text may hold any byte. */
#pragma once

#include "graph.h"
#include "lib/view/recording.h"

/* Adds short phrases: the profiler, the event, the rate, the length. */
void facts_list(struct strtab *facts, const struct graph *graph);
/* Adds sentences on all that changes how the graph must be read. */
void facts_list_warnings(struct strtab *warnings, const struct graph *graph);
/* Appends a sentence on what was pruned, if anything was. */
void facts_pruned(struct buf *out, const struct graph *graph);
