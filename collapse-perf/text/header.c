/* The line that starts a sample, or a record such as a mapping. */
#include "line.h"

/* perf pads a period to 10 columns, and an id to between 5 and 7. */
#define PERIOD_WIDTH 10
#define ID_WIDTH 5
#define RECORD_PREFIX "PERF_RECORD_"

static bool is_id(struct span word)
{
	span_take(&word, "-");
	return span_is_digits(word);
}

static bool is_cpu(struct span word)
{
	return span_take(&word, "[") && span_take_last(&word, "]") &&
	       word.len >= 3 && is_id(word);
}

/* "4242/4243", or a lone "4243", which is the thread's. */
static bool parse_ids(struct span word, struct span *pid, struct span *tid)
{
	size_t slash = span_find_char(word, '/');

	if (slash == SPAN_NONE) {
		*pid = SPAN("");
		*tid = word;
		return is_id(word);
	}
	*pid = span_head(word, slash);
	*tid = span_from(word, slash + 1);
	return is_id(*pid) && is_id(*tid);
}

static bool ends_in_number(struct span text)
{
	struct span word, pid, tid;

	return span_take_last_word(&text, &word) &&
	       (is_cpu(word) || parse_ids(word, &pid, &tid));
}

/* "1171.739270:". One that was shortened by hand must follow an id. */
static bool parse_time(struct span before, struct span word, uint64_t *time)
{
	size_t point;

	if (!char_is_digit(word.ptr[0]) || !span_take_last(&word, ":"))
		return false;
	point = span_find_char(word, '.');
	return point != SPAN_NONE &&
	       (word.len - point > 3 || ends_in_number(before)) &&
	       span_take_fixed(&word, 9, time) && !word.len;
}

static bool consists_of(struct span word, const char *chars)
{
	for (size_t i = 0; i < word.len; i++)
		if (!word.ptr[i] || !strchr(chars, word.ptr[i]))
			return false;
	return true;
}

/* "-F +misc" adds "U" or "K", and "-F +tod" adds "2024-05-01 12:00:00.1". */
static struct span without_extras(struct span text)
{
	struct span rest = text, word, date;

	if (span_take_last_word(&rest, &word) && word.len > 8 &&
	    word.ptr[2] == ':' && span_take_last_word(&rest, &date) &&
	    date.len == 10 && consists_of(date, "0123456789-"))
		text = rest;
	rest = text;
	if (span_take_last_word(&rest, &word) && word.len <= 3 &&
	    consists_of(word, "KUHGgMESp") && ends_in_number(rest))
		text = rest;
	return text;
}

/* "my thr 12 4242/4243 [001]", from the right. */
static void parse_thread(struct span text, struct text_header *out)
{
	struct span rest = text = without_extras(text), word, pid, tid;

	if (span_take_last_word(&rest, &word) && is_cpu(word))
		text = rest;
	rest = text;
	if (span_take_last_word(&rest, &word) && parse_ids(word, &pid, &tid)) {
		out->pid = pid;
		out->tid = tid;
		text = rest;
	}
	out->comm = span_trim(text);
}

/*
 * With no time between them, only its width tells a period from an id:
 * "app  4242" and "app       4242".
 */
static void parse_thread_and_period(struct span text, struct text_header *out)
{
	struct span rest = text = span_trim_right(text), word, earlier, front;
	size_t width;

	if (span_take_last_word(&rest, &word) && span_is_digits(word)) {
		front = rest = span_trim_right(rest);
		width = text.len - rest.len - (rest.len > 0);
		if (width >= PERIOD_WIDTH ||
		    (ends_in_number(rest) &&
		     span_take_last_word(&front, &earlier) &&
		     (!span_is_digits(earlier) ||
		      (width < ID_WIDTH && earlier.len > 2))))
			out->has_period = span_to_u64(word, &out->period);
	}
	parse_thread(out->has_period ? rest : text, out);
}

/* "    2004008 cpu-clock:u: payload" */
static void parse_after_time(struct span text, struct text_header *out)
{
	struct span rest = text, word = SPAN(""), after, next;

	if (span_take_word(&rest, &word) && span_is_digits(word)) {
		after = rest;
		if (text.len - rest.len <= ADDRESS_WIDTH ||
		    (span_take_word(&after, &next) && span_ends(next, ":"))) {
			out->has_period = true;
			out->period_text = word;
			out->period_overflows =
				!span_to_u64(word, &out->period);
			text = rest;
		}
	}
	rest = text;
	if (span_take_word(&rest, &word) && span_take_last(&word, ":")) {
		out->event = word;
		text = rest;
	}
	out->payload = text;
}

bool text_parse_header(struct span line, struct text_header *out)
{
	struct span rest = line, word, front = SPAN(""), row;

	*out = (struct text_header){ 0 };
	while (span_take_word(&rest, &word)) {
		struct span before = { line.ptr,
				       (size_t)(word.ptr - line.ptr) };

		if (word.ptr[word.len - 1] != ':' || word.len < 2)
			continue;
		if (parse_time(before, word, &out->time)) {
			out->has_time = true;
			out->time_text = word;
			out->event = SPAN("");
			parse_thread(before, out);
			parse_after_time(rest, out);
			return true;
		}
		if (span_is(word, "ilen:") || span_is(word, "insn:"))
			break;
		/* "tmux: server 77 cycles:" has a colon in its name. */
		if (!out->event.len ||
		    (!ends_in_number(front) && before.len - front.len < 64 &&
		     ends_in_number(before))) {
			front = before;
			out->event = span_head(word, word.len - 1);
			out->payload = rest;
		}
	}
	if (!out->event.len ||
	    !(ends_in_number(front) || !span_trim(out->payload).len ||
	      text_find_row(out->payload, &row)))
		return false;
	parse_thread_and_period(front, out);
	return true;
}

void text_parse_bare_header(struct span line, struct text_header *out)
{
	struct span rest = line, word, row;

	*out = (struct text_header){ 0 };
	if (span_take_word(&rest, &word) &&
	    (text_find_padded_row(rest, true, &row) ||
	     text_find_row(rest, &row))) {
		out->payload = row;
		line.len = (size_t)(row.ptr - line.ptr);
	}
	parse_thread_and_period(line, out);
}

/*
 * "MMAP2 7/7: ..." or "EXIT(7:7)". A thread's name has room for three letters
 * after the prefix, so only "AUX" could be either.
 */
static bool starts_with_record_type(struct span text)
{
	size_t len = 0;

	while (len < text.len && !strchr(" :(", text.ptr[len]))
		len++;
	return len > 3 ? consists_of(span_head(text, len),
				     "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")
		       : span_starts(text, "AUX offset: ");
}

/* A record stands where a sample has its period and event. */
static bool may_precede_record(struct span before)
{
	struct text_header header;

	if (!text_parse_header(before, &header))
		return !span_starts(before, "\t") && !text_is_source(before);
	return !header.has_period && !header.event.len &&
	       !span_trim(header.payload).len;
}

/* "PERF_RECORD_MMAP 7 1.000000: 5 cycles:", from a tool with longer names. */
static bool is_sample_of_such_thread(struct span line)
{
	struct text_header header;

	return text_parse_header(line, &header) && header.has_time &&
	       header.tid.len && header.event.len &&
	       span_has(header.comm, RECORD_PREFIX) &&
	       !span_has(header.comm, ":") &&
	       !span_starts(header.event, RECORD_PREFIX);
}

bool text_parse_record(struct span line, struct span *record)
{
	struct span rest = line, word;

	if (!span_has(line, RECORD_PREFIX) || is_sample_of_such_thread(line))
		return false;
	while (span_take_word(&rest, &word)) {
		size_t at = (size_t)(word.ptr - line.ptr);

		*record = span_from(line, at);
		if (span_take(record, RECORD_PREFIX) &&
		    starts_with_record_type(*record))
			return may_precede_record(span_head(line, at));
	}
	return false;
}
