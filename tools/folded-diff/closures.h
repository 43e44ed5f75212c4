/*
 * Matches the lambdas and closures of two builds. Compilers number them in the
 * order of the source, so adding one renames those after it.
 */
#pragma once

#include "runs.h"

#include "lib/base/buf.h"

/*
 * Gives a renumbered closure its new name in BEFORE's runs too. Siblings that
 * cannot be told apart lose their numbers on both sides, and so count as one.
 * Appends what it did to `note`.
 */
void closures_match(struct runs *runs, struct buf *note);
