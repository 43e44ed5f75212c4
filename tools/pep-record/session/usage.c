#include "usage.h"

#include <inttypes.h>

void usage_note(struct usage *usage, struct usage_point now)
{
	struct usage_point last = { usage->idle_until, 0 };

	if (usage->len)
		last = usage->at[usage->len - 1];
	if (!usage->from_start && !usage->len && !now.cpu) {
		usage->idle_until = now.time;
		return;
	}
	/* A process's time is out of sight between its end and its reaping. */
	if (now.time <= last.time + usage->least_gap || now.cpu < last.cpu)
		return;
	usage->at[usage->len++] = now;
	if (usage->len < USAGE_POINTS)
		return;
	usage->len = USAGE_POINTS / 2;
	for (size_t i = 0; i < usage->len; i++)
		usage->at[i] = usage->at[2 * i + 1];
	usage->least_gap = (now.time - usage->idle_until) / usage->len;
}

static void add_point(const struct usage *usage, struct usage_point point,
		      uint64_t rate, struct buf *out)
{
	uint64_t time = point.time > usage->idle_until
				? point.time - usage->idle_until
				: 1;

	buf_printf(out, "%" PRIu64 ".%03u:%" PRIu64, time / 1000,
		   (unsigned)(time % 1000), point.cpu / 1000 * rate / 1000000);
}

void usage_format(const struct usage *usage, struct usage_point end,
		  uint64_t rate, struct buf *out)
{
	for (size_t i = 0; i < usage->len && usage->at[i].time < end.time &&
			   usage->at[i].cpu <= end.cpu;
	     i++) {
		add_point(usage, usage->at[i], rate, out);
		buf_char(out, ',');
	}
	add_point(usage, end, rate, out);
}
