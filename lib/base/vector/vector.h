/*
 * Scans of many bytes at a time: with AVX2 where the CPU has it, otherwise with
 * SSE2, NEON or plain C. Nothing here reads outside the bytes that it is given.
 */
#pragma once

#include "lib/base/span.h"

/* The bytes that one word of marks stands for. */
#define VECTOR_BLOCK 64
#define VECTOR_WINDOW 8192

/* How many bytes `a` and `b` share at their start. They may overlap. */
size_t vector_common_prefix(struct span a, struct span b);
/*
 * Marks the bytes from `low` to `high`, taken as unsigned: byte i is bit i % 64
 * of marks[i / 64]. The rest of the last word is 0.
 */
void vector_mark(struct span bytes, char low, char high, uint64_t *marks);
/*
 * Lists the offsets at which `byte` occurs, and returns how many there are.
 * `bytes` holds at most VECTOR_WINDOW, and `offsets` has room for one more.
 */
size_t vector_find_all(struct span bytes, char byte, uint16_t *offsets);
