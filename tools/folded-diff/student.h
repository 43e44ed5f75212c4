/* Critical values of Student's t distribution. */
#pragma once

#include "lib/base/hash/map64.h"

/* Remembers the values that were asked for. Zeroed, it is empty. */
struct student {
	struct map64 hundredths;
};

/*
 * The value that |t| exceeds with at most that `chance`. It errs upwards, by
 * little, to a figure that is the same on every system.
 */
double student_limit(struct student *student, double chance, size_t freedom);
void student_deinit(struct student *student);
