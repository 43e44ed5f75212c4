/*
 * --save-chains: writes a perf.data in the file form, in which unwound call
 * chains take the place of registers and stack copies.
 */
#pragma once

#include "file.h"

#include "lib/os/output/output.h"

/*
 * A failure is remembered, and the rest discarded, so that the caller can go on
 * to its stacks. Zeroed, it discards everything.
 */
struct data_saver {
	bool active;
	/* Private. */
	const char *path;
	const struct data_facts *facts;
	struct output out;
	struct buf pending;
	uint64_t offset; /* in the file, of the start of `pending` */
	uint64_t records_at;
	size_t event_count, round_size;
	int error;
};

/* Call it before the first record is read. */
void saver_open(struct data_saver *saver, const char *path,
		struct data_facts *facts);
/* Add the records in order of time. This is for all but samples. */
void saver_add_record(struct data_saver *saver, struct span record);
/* Writes the sample with the chain that `sample` now has. */
void saver_add_sample(struct data_saver *saver, struct span record,
		      const struct data_sample *sample);
/* Marks a time as part of the recording, with a record of no lost samples. */
void saver_add_time(struct data_saver *saver, uint64_t time);
/*
 * With `keep`, puts the file in place; an existing one is otherwise untouched.
 * False after reporting that it could not be written.
 */
bool saver_close(struct data_saver *saver, bool keep);
