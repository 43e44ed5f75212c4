#include "runs.h"

#include "lib/io/diag.h"
#include "lib/load/load.h"

void runs_add(struct runs *runs, enum side side, const char *path)
{
	size_t at = side == BEFORE ? runs->count[BEFORE] : runs->len;

	runs->at =
		mem_grow(runs->at, &runs->cap, runs->len + 1, sizeof *runs->at);
	memmove(&runs->at[at + 1], &runs->at[at],
		(runs->len++ - at) * sizeof *runs->at);
	runs->at[at] = (struct run){ .path = path, .side = side };
	profile_init(&runs->at[at].profile);
	runs->count[side]++;
}

void runs_deinit(struct runs *runs)
{
	for (size_t i = 0; i < runs->len; i++)
		profile_deinit(&runs->at[i].profile);
	free(runs->at);
}

bool runs_check(const struct runs *runs)
{
	struct strtab seen[SIDES] = { 0 };
	size_t piped = 0;
	bool ok = true;

	for (size_t i = 0; ok && i < runs->len; i++) {
		const struct run *run = &runs->at[i];
		uint32_t known = seen[run->side].count;

		piped += strcmp(run->path, "-") == 0;
		ok = piped < 2 && strtab_intern(&seen[run->side],
						span_of(run->path)) == known;
		if (piped > 1)
			diag_usage("only one file can be standard input");
		else if (!ok)
			diag_usage("%s is given twice on one side, which would "
				   "hide the noise between runs",
				   run->path);
	}
	strtab_deinit(&seen[BEFORE]);
	strtab_deinit(&seen[AFTER]);
	return ok;
}

bool runs_load(struct runs *runs, unsigned flags)
{
	for (size_t i = 0; i < runs->len; i++) {
		struct files one = { &runs->at[i].path, 1, true };

		if (!load_files(&runs->at[i].profile, &one, flags))
			return false;
	}
	return true;
}

const char *runs_name(const struct runs *runs, const struct run *run)
{
	if (runs->count[run->side] > 1)
		return run->path;
	return run->side == BEFORE ? "BEFORE" : "AFTER";
}
