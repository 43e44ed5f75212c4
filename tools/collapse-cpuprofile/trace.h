/*
 * A trace, as Chrome's Performance panel saves it. Among its events, each
 * run of a profiler has one "Profile" and many "ProfileChunk", or else one
 * "CpuProfile".
 */
#pragma once

#include "input.h"

/*
 * Reads an array of events, and adds their samples. If `bare`, the array is the
 * whole file, and may lack its "]".
 */
void trace_collapse(struct input *in, bool bare);
