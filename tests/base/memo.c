/* Seeded checks that a memo tells texts apart, and finds what it was given. */
#include "lib/base/hash/memo.h"

#include <stdio.h>
#include <stdlib.h>

#define LONGEST 300

static struct memo memo;

/* A copy of the exact size lets the sanitizer see any read outside it. */
static struct memo_key key_of(const char *text, size_t len)
{
	char *copy = malloc(len ? len : 1);
	struct memo_key key;

	memcpy(copy, text, len);
	key = memo_key((struct span){ copy, len });
	free(copy);
	return key;
}

/* Each text is met twice, in the same order: first it is new, then known. */
static bool meet(const char *text, size_t len, uint32_t number, bool known)
{
	struct memo_key key = key_of(text, len);
	uint32_t found = 0;

	if (memo_find(&memo, key, &found) != known ||
	    (known && found != number)) {
		fprintf(stderr, "text %u, of %zu bytes, was taken for %u\n",
			number, len, found);
		return false;
	}
	if (!known)
		memo_add(&memo, key, number);
	return true;
}

/* Runs of one byte, and each with a low or a high bit changed in any place. */
static bool meet_all(bool known)
{
	static const unsigned char fillers[] = { 0, 'a', 0xff };
	uint32_t number = 0;
	char text[LONGEST];
	bool ok = meet("", 0, number++, known);

	for (size_t i = 0; i < sizeof fillers; i++) {
		memset(text, fillers[i], sizeof text);
		for (size_t len = 1; ok && len <= LONGEST; len++) {
			ok = meet(text, len, number++, known);
			for (size_t bit = 0; ok && bit < 2 * len; bit++) {
				text[bit / 2] = (char)(fillers[i] ^
						       (bit % 2 ? 0x80 : 1));
				ok = meet(text, len, number++, known);
				text[bit / 2] = (char)fillers[i];
			}
		}
	}
	return ok;
}

/* A sum must not forget the order of its terms. */
static bool meet_moved(size_t part)
{
	char text[LONGEST];
	bool ok = true;

	for (size_t at = 0; ok && at + part <= LONGEST; at += part) {
		memset(text, '.', sizeof text);
		memset(text + at, 'x', part);
		ok = meet(text, LONGEST, 0, false);
	}
	return ok;
}

int main(void)
{
	bool ok = meet_all(false) && meet_all(true) && meet_moved(8) &&
		  meet_moved(16) && meet_moved(MEMO_BLOCK);

	memo_deinit(&memo);
	return !ok;
}
