/* Walks a thread's time, giving each instant to the slices that are open. */
#pragma once

#include "trace.h"

/*
 * `order` lists the track's slices by their start, callers first. `origin` is
 * the start of the trace. Adds those that did not nest to *overlapping.
 */
bool sweep_track(struct trace *t, const struct track *track,
		 const struct ids *order, int64_t origin,
		 uint64_t *overlapping);
