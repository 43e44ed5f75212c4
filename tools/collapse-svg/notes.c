/* The parts of <pep:profile> beside the stacks: places, records and source. */
#include "embedded.h"

#include "lib/folded/notes.h"
#include "lib/profile/code.h"
#include "lib/profile/source.h"

bool parse_path(struct embedded *e, struct span line)
{
	if (!decode(e, line))
		return false;
	if (!e->paths.len)
		strings_push(&e->paths, "");
	strings_push(&e->paths,
		     profile_string(&e->c->profile, buf_span(&e->text)));
	return true;
}

/*
 * A stack of names does not say which line it was at, nor which of a name's
 * places: so it gets the file of a name that has one place, and no line.
 */
static void note_place(struct embedded *e, uint32_t name, uint32_t module,
		       struct span file)
{
	struct profile *profile = &e->c->profile;
	const char *binary = profile->modules[module].path;
	uint32_t *first = &e->first_places.at[name];

	if (!e->place_counts.at[name]++)
		*first = profile_at_line(profile, *first, module, file, 0);
	else if (strcmp(profile_source(profile, *first).binary, binary) == 0)
		*first = profile_at_line(profile, *first, module, SPAN(""), 0);
	else
		*first = e->names.at[name];
}

/* "17 1 2 40 own": name 17 is in binary 1, at line 40 of file 2. */
bool parse_place(struct embedded *e, struct span line)
{
	struct profile *profile = &e->c->profile;
	uint64_t numbers[4];
	uint32_t module = 0, frame;
	struct span word, file;
	bool placed;

	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		if (!span_take_word(&line, &word) ||
		    !span_to_u64(word, &numbers[i]))
			return reader_fail(e->in,
					   "expected NAME BINARY FILE LINE");
	if (numbers[0] >= e->names.len || numbers[1] >= e->paths.len ||
	    numbers[2] >= e->paths.len || numbers[3] > UINT32_MAX)
		return reader_fail(e->in, "a place has no such name or path");
	frame = e->names.at[numbers[0]];
	file = span_of(e->paths.at[numbers[2]]);
	/* Kernel and JIT code may have neither a file nor a mark. */
	placed = numbers[1] || numbers[2] ||
		 (span_trim(line).len &&
		  code_kind(profile, frame) == CODE_UNKNOWN);
	if (placed && collapse_locations(e->c, false)) {
		module = profile_module(
			profile,
			&(struct module){ .path = e->paths.at[numbers[1]],
					  .code = profile_string(
						  profile, span_trim(line)) });
		frame = profile_at_line(profile, frame, module, file,
					(uint32_t)numbers[3]);
		note_place(e, (uint32_t)numbers[0], module, file);
	} else {
		note_place(e, (uint32_t)numbers[0], 0, SPAN(""));
	}
	ids_push(&e->places, frame);
	return true;
}

bool parse_record(struct embedded *e, struct span line)
{
	struct folded_record record;

	if (!decode(e, line))
		return false;
	line = buf_span(&e->text);
	if (span_has(line, "\n") || span_has(line, "\r") ||
	    !folded_record_parse(line, &record))
		return reader_fail(e->in, "expected a record");
	folded_record_keep(&e->c->profile, &record);
	return true;
}

bool start_source(struct embedded *e, const char **attributes)
{
	struct span file = SPAN("");

	find_attribute(attributes, "file", &file);
	if (!decode(e, file))
		return false;
	e->source_file.len = 0;
	buf_add(&e->source_file, buf_span(&e->text));
	return true;
}

/* "40 %09return sum;" */
bool parse_source(struct embedded *e, struct span line)
{
	uint64_t number;

	if (!span_take_u64(&line, &number) || number > UINT32_MAX)
		return reader_fail(e->in, "expected LINE TEXT");
	if (!decode(e, span_from(line, 1)))
		return false;
	folded_add_source(&e->c->profile, buf_span(&e->source_file),
			  (uint32_t)number, buf_span(&e->text));
	return true;
}
