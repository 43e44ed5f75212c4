#include "lines.h"

#include "lib/base/search.h"
#include "lib/base/text.h"
#include "lib/cli/share.h"
#include "lib/profile/source.h"

/* A prime above any count, so that stepping by it visits every place once. */
#define STRIDE UINT64_C(2147483647)

uint32_t lines_locate(struct profile *profile, struct buf *scratch,
		      uint32_t frame, struct span url, uint64_t line)
{
	/* A data: URL holds the script itself, and a query may hold secrets. */
	if (span_starts(url, "data:"))
		return frame;
	if (span_has(url, "://")) {
		url = span_head(url, span_find_char(url, '#'));
		url = span_head(url, span_find_char(url, '?'));
	}
	if (span_take(&url, "file://")) {
		/* "file:///C:/app.js" */
		if (span_starts(span_from(url, 2), ":/"))
			span_take(&url, "/");
		scratch->len = 0;
		text_percent_decode(scratch, url);
		url = buf_span(scratch);
	}
	return profile_at_line(profile, frame, 0, url,
			       line <= UINT32_MAX ? (uint32_t)line : 0);
}

uint32_t lines_leaf(struct profile *profile, const struct call *call,
		    int64_t line)
{
	uint32_t module;

	if (line <= 0 || line > UINT32_MAX || call->frame == PROFILE_NONE ||
	    !(module = profile->frames[call->frame].module))
		return call->node;
	return profile_child(
		profile, profile->tree.nodes[call->node].parent,
		profile_locate(profile, call->frame, module, (uint64_t)line));
}

int64_t lines_deal(const struct calls *calls, struct call *call)
{
	const struct tick *ticks;
	uint64_t place, all;

	if (!call->tick_count)
		return 0;
	ticks = calls->ticks + call->first_tick;
	all = ticks[call->tick_count - 1].end;
	/* The file does not say when a line ran, so the lines are mixed. */
	place = call->dealt++ * STRIDE % call->samples;
	place = (2 * place + 1) * all / (2 * (uint64_t)call->samples);
	return ticks[SEARCH_UPPER_BOUND(ticks, call->tick_count, struct tick,
					end, place)]
		.line;
}

uint64_t lines_share(const struct calls *calls, const struct call *call,
		     uint32_t tick)
{
	const struct tick *ticks = calls->ticks + call->first_tick;

	return share_scale(ticks[tick].end, ticks[call->tick_count - 1].end,
			   call->hits);
}
