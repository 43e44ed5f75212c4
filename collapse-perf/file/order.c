#include "order.h"

#include "lib/base/mem.h"

/* Without round markers, the older half is delivered at this size. */
#define HELD_MAX ((size_t)256 << 20)

/* How many records ahead are fetched, and how many bytes of each. */
#define AHEAD 2
#define PREFETCHED 512

#define LASTING UINT32_MAX

/*
 * A round's records are delivered when the next round ends. So two buffers take
 * turns, and few records outlive theirs.
 */
struct held_record {
	uint64_t time, offset;
	uint32_t at; /* in its buffer, or LASTING */
	uint16_t size;
	bool buffer;
};

void order_deinit(struct data_order *order)
{
	free(order->held);
	free(order->merged);
	buf_deinit(&order->buffers[0]);
	buf_deinit(&order->buffers[1]);
}

static size_t run_end(const struct data_order *order, size_t at)
{
	if (at == order->len)
		return at;
	while (++at < order->len &&
	       order->held[at - 1].time <= order->held[at].time)
		;
	return at;
}

/* Merges neighbouring runs in pairs. Returns how many runs are left. */
static size_t merge_runs(struct data_order *order)
{
	const struct held_record *held = order->held;
	struct held_record *to = order->merged;
	size_t runs = 0;

	for (size_t a = 0, end; a < order->len; a = end, runs++) {
		size_t middle = run_end(order, a), b = middle;

		end = run_end(order, middle);
		while (a < middle || b < end) {
			bool first = b == end || (a < middle &&
						  held[a].time <= held[b].time);

			*to++ = held[first ? a++ : b++];
		}
	}
	return runs;
}

/* Each CPU's records are in order already, so few passes are needed. */
static void sort(struct data_order *order)
{
	size_t runs;

	if (run_end(order, 0) == order->len)
		return;
	order->merged = mem_grow(order->merged, &order->merged_cap, order->len,
				 sizeof *order->merged);
	do {
		runs = merge_runs(order);
		memcpy(order->held, order->merged,
		       order->len * sizeof *order->held);
	} while (runs > 1);
}

static struct span held_bytes(const struct data_order *order,
			      const struct held_record *held)
{
	return (struct span){ held->at == LASTING
				      ? order->whole + held->offset
				      : order->buffers[held->buffer].ptr +
						held->at,
			      held->size };
}

/*
 * A round is larger than the L2 cache, so a held record is no longer in it. The
 * addresses may lie past the buffer, so they are made as integers.
 */
static void prefetch(struct span record)
{
#pragma GCC unroll 8
	for (size_t at = 0; at < PREFETCHED; at += 64)
		__builtin_prefetch((const void *)((uintptr_t)record.ptr + at));
}

/* Delivers the first `count` records, which must have been sorted. */
static bool release(struct data_order *order, size_t count)
{
	struct buf *latest = &order->buffers[order->filling];

	for (size_t i = 0; i < count; i++) {
		const struct held_record *held = &order->held[i];
		struct perf_record record = { held_bytes(order, held),
					      held->offset, false };

		if (i + AHEAD < count)
			prefetch(held_bytes(order, held + AHEAD));
		if (!order->deliver(&record, held->time, order->arg))
			return false;
	}
	if (!count)
		return true;
	order->copied = 0;
	for (size_t i = count; i < order->len; i++) {
		struct held_record *held = &order->held[i - count];

		*held = order->held[i];
		if (held->at == LASTING)
			continue;
		order->copied += held->size;
		if (held->buffer == order->filling)
			continue;
		buf_add(latest, held_bytes(order, held));
		held->at = (uint32_t)(latest->len - held->size);
		held->buffer = order->filling;
	}
	order->len -= count;
	order->filling = !order->filling;
	order->buffers[order->filling].len = 0;
	return true;
}

static NOT_INLINED void add_without(struct buf *out, struct span bytes,
				    struct span part)
{
	size_t before = (size_t)(part.ptr - bytes.ptr);

	buf_add(out, span_head(bytes, before));
	buf_add(out, span_from(bytes, before + part.len));
}

bool order_add(struct data_order *order, const struct perf_record *record,
	       uint64_t time, struct span unused)
{
	struct buf *latest = &order->buffers[order->filling];
	struct held_record *held;

	if (!time || time == UINT64_MAX)
		return order->deliver(record, 0, order->arg);
	if (time > order->latest)
		order->latest = time;
	order->held = mem_grow(order->held, &order->held_cap, order->len + 1,
			       sizeof *order->held);
	held = &order->held[order->len++];
	*held = (struct held_record){ time, record->offset, LASTING,
				      (uint16_t)record->bytes.len,
				      order->filling };
	if (!record->lasting) {
		held->at = (uint32_t)latest->len;
		held->size -= (uint16_t)unused.len;
		order->copied += held->size;
		if (unused.len)
			add_without(latest, record->bytes, unused);
		else
			buf_add(latest, record->bytes);
	}
	if (order->copied + order->len * sizeof *order->held < HELD_MAX)
		return true;
	sort(order);
	return release(order, (order->len + 1) / 2);
}

/* Any CPU's record from before the last round ended has been written by now. */
bool order_end_round(struct data_order *order)
{
	size_t count = 0;

	sort(order);
	while (count < order->len && order->settled >= order->lead &&
	       order->held[count].time <= order->settled - order->lead)
		count++;
	order->settled = order->latest;
	return release(order, count);
}

bool order_finish(struct data_order *order)
{
	sort(order);
	return release(order, order->len);
}
