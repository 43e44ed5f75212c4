/*
 * Gathers perf's evidence of which file a mapping was, for lib/object/identity.
 * Build ids are listed only for some files, and not at all with -z or in the
 * pipe form; and perf reads them when the recording ends, from whatever is at
 * the path by then.
 */
#pragma once

#include "collapse-perf/file/file.h"
#include "dsos.h"

#include "lib/cli/options.h"
#include "lib/object/identity.h"

struct data_times {
	uint64_t first, last; /* of the records, by perf's clock; or 0 */
	uint64_t started;     /* os_now, when we began to read them */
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
	const struct dsos *dsos;
	struct data_times times;
	/* The wall-clock time by which recording had ended. */
	uint64_t ended;
	/*
	 * perf.data is from this boot, and still has the mtime that perf left.
	 */
	bool original;
	/* Paths that were mapped as more than one file. */
	struct strtab ambiguous;
};

void verifier_init(struct data_verifier *verifier, const struct data_file *file,
		   const struct dsos *dsos, struct data_times times);
void verifier_deinit(struct data_verifier *verifier);
/*
 * If the recording has a trustworthy build id for the mapping, appends it in
 * hex and returns VERDICT_SAME: any file with that id will do. Otherwise judges
 * the file that is now at the path.
 */
enum verdict verifier_judge(const struct data_verifier *verifier,
			    const struct dso *dso, struct buf *build_id);
/* The same from what is known while the records are still being read. */
enum verdict judge_early(const struct data_facts *facts, const struct dso *dso,
			 struct buf *build_id);
/*
 * Opens a dso's file, given the verdict on its path and its build id or "".
 * Another file than that at the path must have the id, or be the one that `pid`
 * still maps, or lie in one of the user's `dirs`. Close `elf` in any case.
 */
bool dso_open(const struct dso *dso, const char *build_id, enum verdict verdict,
	      uint32_t pid, const struct strings *dirs, struct elf *elf);
/* Appends the release of the running kernel. */
bool running_release(struct buf *out);
