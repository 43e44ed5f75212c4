/* Sorting and scrolling, for the tables and the texts. */
#include "app.h"

#define DIGIT_BITS 11
#define DIGITS (1u << DIGIT_BITS)
#define WHEEL_ROWS 3

/* A radix sort, since qsort is too slow for a key at 100,000 functions. */
void ranking_sort(struct ranking *ranking)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < ranking->count; i++)
		bits |= ranking->rows[i].weight;
	for (unsigned shift = 0; shift < 64 && bits >> shift;
	     shift += DIGIT_BITS) {
		struct ranked *from = ranking->rows, *to = ranking->spare;
		uint32_t starts[DIGITS + 1] = { 0 };

		for (size_t i = 0; i < ranking->count; i++)
			starts[(~from[i].weight >> shift) % DIGITS + 1]++;
		for (unsigned i = 0; i < DIGITS; i++)
			starts[i + 1] += starts[i];
		for (size_t i = 0; i < ranking->count; i++)
			to[starts[(~from[i].weight >> shift) % DIGITS]++] =
				from[i];
		ranking->rows = to;
		ranking->spare = from;
	}
}

/* How many rows a key moves down; 0 if it is no such key. */
static int64_t rows_of_key(int key, int height)
{
	int page = height > 1 ? height - 1 : 1;

	switch (key) {
	case PRESS_UP:
		return -1;
	case PRESS_DOWN:
		return 1;
	case PRESS_WHEEL_UP:
		return -WHEEL_ROWS;
	case PRESS_WHEEL_DOWN:
		return WHEEL_ROWS;
	case PRESS_PAGE_UP:
		return -page;
	case PRESS_PAGE_DOWN:
		return page;
	case PRESS_HOME:
		return -INT32_MAX;
	case PRESS_END:
		return INT32_MAX;
	default:
		return 0;
	}
}

static bool move_by(size_t *row, int64_t rows)
{
	*row = (int64_t)*row + rows > 0 ? (size_t)((int64_t)*row + rows) : 0;
	return rows;
}

bool scroll_key(struct scroll *scroll, size_t count, int height, int key)
{
	bool moved = move_by(&scroll->cursor, rows_of_key(key, height));

	scroll_follow(scroll, count, height);
	return moved;
}

bool scroll_text_key(struct scroll *scroll, int height, int key)
{
	return move_by(&scroll->top,
		       rows_of_key(key == ' ' ? PRESS_PAGE_DOWN : key, height));
}

void scroll_limit(struct scroll *scroll, size_t count, int height)
{
	size_t shown = height > 1 ? (size_t)height : 1;

	if (scroll->top + shown > count)
		scroll->top = count > shown ? count - shown : 0;
}

void scroll_follow(struct scroll *scroll, size_t count, int height)
{
	size_t shown = height > 1 ? (size_t)height : 1;

	if (scroll->cursor >= count)
		scroll->cursor = count ? count - 1 : 0;
	if (scroll->top > scroll->cursor)
		scroll->top = scroll->cursor;
	if (scroll->top + shown <= scroll->cursor)
		scroll->top = scroll->cursor + 1 - shown;
	scroll_limit(scroll, count, height);
}
