/* Folded stacks, as folded(5) describes them: the only reader and writer. */
#pragma once

#include "lib/cli/options.h"
#include "lib/io/reader.h"
#include "lib/io/writer.h"
#include "lib/profile/fields.h"
#include "lib/profile/profile.h"

enum {
	/*
	 * Reading: keep tags, modules and records; without it only "# meta"
	 * records are kept. Writing: write them, which implies FOLDED_META.
	 */
	FOLDED_LOCATIONS = 1,
	/* Writing: the "# meta" records, where anything is known. */
	FOLDED_META = 2,
	/* Reading: accept two-count files, which are otherwise refused. */
	FOLDED_PAIRS = 4,
	/* Reading: FOLDED_TIMES, and the order of lines that say they have one.
	 */
	FOLDED_FOLLOW_ORDER = 8,
	/* Reading: fail if any line is damaged. */
	FOLDED_UNDAMAGED = 16,
	/* Reading: keep the samples' times. FOLDED_META writes them. */
	FOLDED_TIMES = 32,
};

/*
 * Adds one input to the profile. Fails, with the cause reported, on input of
 * another kind, no stack at all, overflow, a limit, another unit than the
 * profile has, and on adding one-count and two-count files together. Stacks
 * that all count 0 are no failure here. Fractions raise `decimals`. With
 * `ordered` set and no times, the time line is the order of the lines.
 */
bool folded_read(struct profile *profile, struct reader *in, unsigned flags);
/* The same for each file in turn; also fails when they hold no weight. */
bool folded_read_files(struct profile *profile, const struct files *files,
		       unsigned flags);

/*
 * The same in steps, for several inputs of any origin. Times meet their stacks
 * only in folded_inputs_close, which frees `inputs`; `ok` says whether to
 * bother.
 */
struct folded_inputs;
struct folded_inputs *folded_inputs_open(struct profile *profile,
					 unsigned flags);
bool folded_inputs_read(struct folded_inputs *inputs, struct reader *in);
void folded_inputs_close(struct folded_inputs *inputs, bool ok);

/*
 * Writes the stacks that have weight: in byte order, or with `ordered` in the
 * order of the time line. A differential profile has two counts on each line.
 * Without FOLDED_LOCATIONS it first drops the profile's locations.
 */
void folded_write(struct profile *profile, struct writer *out, unsigned flags);
/* The same to standard output, which it closes. Returns the exit status. */
int folded_print(struct profile *profile, unsigned flags);

/* True when bare stacks would be misread: their unit is not samples. */
bool folded_needs_meta(const struct profile *profile);
/* Forgets the records that only pass through, but for the "# meta" ones. */
void folded_keep_meta_only(struct profile *profile);
/* Appends a frame as a stack holds it: its name, with any tag. */
void folded_frame_text(struct buf *out, const struct profile *profile,
		       uint32_t frame);

/* A folded record: the line "# type id field=value ... 0". */
struct folded_record {
	struct span type, id, fields;
};

/* False for any other line, such as a comment. */
bool folded_record_parse(struct span line, struct folded_record *record);
/* Appends the record's line, with no line end. */
void folded_record_format(struct buf *out, const struct folded_record *record);
/* Adds a record to those that the profile writes, once. */
void folded_record_keep(struct profile *profile,
			const struct folded_record *record);
/* "735b3751+0x10a4": a tag without its "@", and the id of "# symbol". */
bool location_parse(struct span text, uint32_t *key, uint64_t *address);
void location_format(struct buf *out, uint32_t key, uint64_t address);
/* The key alone, as the id of "# module". */
bool location_take_key(struct span *text, uint32_t *key);
void location_format_key(struct buf *out, uint32_t key);
