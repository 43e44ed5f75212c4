/* The counts of folded stacks, as text. */
#pragma once

#include "lib/base/buf.h"
#include "lib/profile/profile.h"

/* True for "12" and "1.5", of any size. */
bool folded_is_count(struct span word);
/* Gives the profile as many decimals as a count has. False on overflow. */
bool folded_fit_decimals(struct profile *profile, struct span count);
/* True when the stack's text could pass for a stack and a count. */
bool folded_ends_in_count(struct span stack);
/*
 * Appends the count for a word such as "1.5e+06", as awk prints a large sum.
 * False, with nothing added, for any other word.
 */
bool folded_expand_exponent(struct buf *out, struct span word);
/* Takes white space and a count from the end. */
bool folded_take_count(struct span *text, struct span *count);
