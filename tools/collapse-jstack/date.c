#include "date.h"

static bool take_part(struct span *text, uint64_t least, uint64_t most,
		      const char *then, uint64_t *part)
{
	return span_take_u64(text, part) && *part >= least && *part <= most &&
	       span_take(text, then);
}

/* Days from a fixed date. Years start in March, so that a leap day is last. */
static uint64_t day_number(uint64_t year, uint64_t month, uint64_t day)
{
	if (month <= 2) {
		year--;
		month += 12;
	}
	return year * 365 + year / 4 - year / 100 + year / 400 +
	       (153 * (month - 3) + 2) / 5 + day;
}

bool date_parse(struct span line, char between, uint64_t *date)
{
	uint64_t year, month, day, hour, minute, nanoseconds;

	if (!take_part(&line, 1970, 2400, "-", &year) ||
	    !take_part(&line, 1, 12, "-", &month) ||
	    !take_part(&line, 1, 31, between == 'T' ? "T" : " ", &day) ||
	    !take_part(&line, 0, 23, ":", &hour) ||
	    !take_part(&line, 0, 59, ":", &minute) ||
	    !span_take_fixed(&line, 9, &nanoseconds) ||
	    nanoseconds >= 61 * SECOND ||
	    !span_is(line, between == 'T' ? "Z" : ""))
		return false;
	day = day_number(year, month, day) - day_number(1969, 12, 31);
	*date = ((day * 24 + hour) * 60 + minute) * 60 * SECOND + nanoseconds;
	return true;
}
