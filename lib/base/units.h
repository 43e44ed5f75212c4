/*
 * Weights as text. A weight is an integer in steps of ten to the power of
 * -decimals. Units are plural words: "samples", "nanoseconds", "microseconds",
 * "milliseconds", "seconds" and "bytes" are known, and any other ("cycles",
 * "objects") is simply shown after the number.
 */
#pragma once

#include "lib/base/buf.h"

#define UNITS_MAX_DECIMALS 9

/* Ten to the power `decimals`, which is at most 19. */
uint64_t units_scale(unsigned decimals);
/* Exact, for programs: "1234.5". */
void units_plain(struct buf *out, uint64_t weight, unsigned decimals);
/* Exact, for people: "1,234.5". */
void units_grouped(struct buf *out, uint64_t weight, unsigned decimals);
/* "1.24 s", "38 MiB", "1,234 samples". A NULL unit means samples. */
void units_format(struct buf *out, uint64_t weight, unsigned decimals,
		  const char *unit);
/* True for the units of time and for bytes; false for counts and for NULL. */
bool units_is_measure(const char *unit);
/* "53.30%", rounded to the nearest; "0.00%" when `whole` is 0. */
void units_percent(struct buf *out, uint64_t part, uint64_t whole);
