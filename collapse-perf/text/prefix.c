/* perf's text as it comes out of a log, with a prefix on every line. */
#include "line.h"

#define MAX_WORDS 32
#define ADDRESS_MIN_DIGITS 3

/* "17:00:01 host app[7]: \t    11f2 work+0x9 (/srv/app)": the last address. */
static struct text_prefix prefix_of_row(struct span line)
{
	struct text_prefix prefix = { 0 };
	struct span rest = line, word;
	struct text_row row;
	size_t end = 0;

	for (size_t i = 0; i < MAX_WORDS && span_take_word(&rest, &word); i++) {
		struct span tail = span_from(line, end);

		if (word.len >= ADDRESS_MIN_DIGITS &&
		    text_parse_row(tail, false, &row) &&
		    (row.has_module || row.padded) && row.row.symbol.len)
			prefix = (struct text_prefix){
				i, tail.ptr[0] == '\t' &&
					   line.len - rest.len - end ==
						   ADDRESS_WIDTH + 1
			};
		end = line.len - rest.len;
	}
	return prefix;
}

/* Judges by the lines that stand right under a sample's header. */
struct text_prefix text_guess_prefix(struct span head)
{
	size_t votes[MAX_WORDS] = { 0 }, joined = 0;
	struct text_prefix best = { 0 };
	struct text_header header;
	bool under_header = false;
	struct text_row row;
	struct span line;

	while (span_take_until(&head, '\n', &line)) {
		bool is_header;

		line = span_trim_right(line);
		is_header = text_parse_header(line, &header) && header.has_time;
		if (under_header && !is_header) {
			struct text_prefix prefix = prefix_of_row(line);

			if (text_parse_row(line, false, &row) && row.padded)
				prefix.words = 0;
			votes[prefix.words]++;
			joined += prefix.words && prefix.joined;
		}
		under_header = is_header;
	}
	for (size_t i = 1; i < MAX_WORDS; i++)
		if (votes[i] > votes[best.words])
			best.words = i;
	best.joined = best.words && 2 * joined > votes[best.words];
	return best;
}

struct span text_strip_prefix(struct span line, struct text_prefix prefix)
{
	struct span word;

	for (size_t i = 0; i < prefix.words; i++)
		if (!span_take_word(&line, &word))
			return SPAN("");
	return span_from(line, 1);
}
