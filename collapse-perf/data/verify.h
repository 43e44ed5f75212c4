/*
 * Decides which file a mapping meant. Build ids are listed only for some files,
 * and not at all with -z or in the pipe form; and perf reads them when the
 * recording ends, from whatever is at the path by then.
 */
#pragma once

#include "collapse-perf/file/file.h"
#include "objects.h"

struct data_times {
	uint64_t first,
		last;	  /* of the records, by perf's clock; 0 if unknown */
	uint64_t started; /* os_now, when we began to read them */
};

static inline void times_add(struct data_times *times, uint64_t time)
{
	if (!time || time == UINT64_MAX)
		return;
	if (time < times->first || !times->first)
		times->first = time;
	if (time > times->last)
		times->last = time;
}

struct data_verifier {
	const struct data_facts *facts;
	const struct data_objects *objects;
	struct data_times times;
	/* By the wall clock, a time that the last record was not after. */
	uint64_t ended;
	/* The file was written on this boot, and its time is still perf's. */
	bool original;
	/* Paths that were mapped as more than one file. */
	struct strtab ambiguous;
};

enum verdict {
	VERDICT_BUILD_ID, /* any file with this build id is the one */
	VERDICT_SAME,	  /* the file at the path is still the one */
	VERDICT_CHANGED,
	VERDICT_MISSING,
};

void verifier_init(struct data_verifier *verifier, const struct data_file *file,
		   const struct data_objects *objects, struct data_times times);
void verifier_deinit(struct data_verifier *verifier);
/*
 * With VERDICT_BUILD_ID, it has appended the id in hex. An object that is not a
 * file gets VERDICT_SAME if it has none.
 */
enum verdict verifier_judge(const struct data_verifier *verifier,
			    const struct data_object *object,
			    struct buf *build_id);
