#include "student.h"

#include <math.h>

#define PI 3.14159265358979323846
/* More degrees of freedom would change little. */
#define MAX_FREEDOM 200
/* Chances are rounded down to this many values in each power of two. */
#define LEVELS 8

/* The chance that |t| is below `limit`: a finite series in the cosine. */
static double chance_within(double limit, size_t freedom)
{
	double angle = atan(limit / sqrt((double)freedom));
	double cosine = cos(angle), sum = 0;
	double term = freedom % 2 ? cosine : 1;

	for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
		sum += term;
		term *= cosine * cosine * (double)(power + 1) /
			(double)(power + 2);
	}
	sum *= sin(angle);
	return freedom % 2 ? (angle + sum) * 2 / PI : sum;
}

static uint32_t search(double chance, size_t freedom)
{
	uint32_t low = 0, high = UINT32_MAX;

	while (high - low > 1) {
		uint32_t middle = low + (high - low) / 2;

		if (1 - chance_within(middle / 100.0, freedom) > chance)
			low = middle;
		else
			high = middle;
	}
	return high;
}

double student_limit(struct student *student, double chance, size_t freedom)
{
	int exponent;
	unsigned level = (unsigned)(frexp(chance, &exponent) * 2 * LEVELS);
	uint32_t hundredths;
	uint64_t key;

	if (freedom > MAX_FREEDOM)
		freedom = MAX_FREEDOM;
	key = (uint64_t)(uint32_t)exponent << 32 | level << 16 | freedom;
	if (!map64_get(&student->hundredths, key, &hundredths)) {
		hundredths = search(ldexp(level / (2.0 * LEVELS), exponent),
				    freedom);
		map64_set(&student->hundredths, key, hundredths);
	}
	return hundredths / 100.0;
}

void student_deinit(struct student *student)
{
	map64_deinit(&student->hundredths);
}
