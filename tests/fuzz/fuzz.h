/* What libFuzzer calls, or replay.c in its place. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Tries one input, aborts on a fault, and returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
