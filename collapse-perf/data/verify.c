#include "verify.h"

#include "collapse-perf/perf.h"

#define MILLISECOND 1000000
/* File times move in steps of the kernel's tick. */
#define TICK (20 * MILLISECOND)
/* perf's clock and the monotonic one start about together, at boot. */
#define CLOCK_GAP (2000 * (uint64_t)MILLISECOND)
/* Two clocks differ by less than one part in this many. */
#define DRIFT 1000

static struct os_stamp inode_of(const struct dso *dso)
{
	return (struct os_stamp){ .inode = dso->identity.inode,
				  .generation = dso->identity.generation };
}

static void find_ambiguous(struct data_verifier *verifier)
{
	const struct dso *dsos = verifier->dsos->at;
	struct strtab paths = { 0 };
	struct ids first = { 0 };

	for (size_t i = 0; i < verifier->dsos->len; i++) {
		uint32_t path = strtab_intern(&paths, dsos[i].path);

		if (path == first.len)
			ids_push(&first, (uint32_t)i);
		else if (identity_inodes_differ(inode_of(&dsos[first.at[path]]),
						inode_of(&dsos[i])))
			strtab_intern(&verifier->ambiguous, dsos[i].path);
	}
	strtab_deinit(&paths);
	ids_deinit(&first);
}

void verifier_init(struct data_verifier *verifier, const struct data_file *file,
		   const struct dsos *dsos, struct data_times times)
{
	uint64_t now = os_now(), uptime = os_milliseconds() * MILLISECOND;
	uint64_t slack = CLOCK_GAP + uptime / DRIFT;
	/*
	 * The last record's wall-clock time; too late if from an earlier boot.
	 */
	uint64_t by_clock = now - uptime + times.last;
	struct os_stamp stamp;

	*verifier = (struct data_verifier){
		.facts = &file->facts,
		.dsos = dsos,
		.times = times,
		.ended = now,
	};
	if (file->in->path ? identity_stamp(span_of(file->in->path), &stamp)
			   : os_file_stamp(OS_STDIN, &stamp)) {
		verifier->ended = stamp.modified;
		verifier->original = stamp.modified < by_clock + slack &&
				     by_clock < stamp.modified + slack;
	} else if (times.last &&
		   now - times.started < (times.last - times.first) / 2 &&
		   by_clock + slack < now) {
		/* It came down the pipe faster than it can have been made. */
		verifier->ended = by_clock + slack;
	}
	find_ambiguous(verifier);
}

void verifier_deinit(struct data_verifier *verifier)
{
	strtab_deinit(&verifier->ambiguous);
}

/* The file's inode, and the wall-clock time by which it had been mapped. */
static struct os_stamp recorded_stamp(const struct data_verifier *verifier,
				      const struct dso *dso)
{
	struct os_stamp stamp = inode_of(dso);
	uint64_t mapped =
		dso->first_mapped ? dso->first_mapped : verifier->times.first;
	uint64_t before_end = mapped < verifier->times.last
				      ? verifier->times.last - mapped
				      : 0;

	before_end -= before_end / DRIFT;
	before_end = before_end > TICK ? before_end - TICK : 0;
	if (before_end < verifier->ended)
		stamp.modified = verifier->ended - before_end;
	return stamp;
}

/*
 * Whether perf took the listed id from another file than the mapped one: from
 * its replacement, or from the host's file at a container's path.
 */
static bool listed_wrongly(const struct data_verifier *verifier,
			   const struct dso *dso, const char *id)
{
	struct elf_query query = { .path = dso->path.ptr };
	struct os_stamp stamp;
	struct elf elf;
	bool wrong;
	uint32_t unused;

	if (strtab_find(&verifier->ambiguous, dso->path, &unused))
		return true;
	if (!verifier->original || !identity_stamp(dso->path, &stamp) ||
	    stamp.modified >= verifier->ended)
		return false;
	if (identity_by_stamp(dso->path, recorded_stamp(verifier, dso),
			      UINT64_MAX) == VERDICT_SAME ||
	    elf_open(&elf, &query) != VERDICT_SAME)
		return false;
	wrong = span_is(buf_span(&elf.build_id), id);
	elf_close(&elf);
	return wrong;
}

enum verdict verifier_judge(const struct data_verifier *verifier,
			    const struct dso *dso, struct buf *build_id)
{
	const struct dso_identity *identity = &dso->identity;
	struct span path = dso_path(dso);
	const char *listed = facts_build_id(verifier->facts, path);
	/* perf inject writes its jitted-*.so files after the recording. */
	bool plain = identity->kind == DSO_FILE && !perf_module_is_jit(path);

	buf_hex_bytes(build_id, (struct span){ identity->build_id,
					       identity->build_id_len });
	if (!build_id->len && *listed &&
	    !(plain && listed_wrongly(verifier, dso, listed)))
		buf_str(build_id, listed);
	if (build_id->len || !plain)
		return VERDICT_SAME;
	span_take_last(&path, " (deleted)");
	/* A time in the future is another machine's, and says nothing. */
	return identity_by_stamp(path, recorded_stamp(verifier, dso), os_now());
}

enum verdict judge_early(const struct data_facts *facts, const struct dso *dso,
			 struct buf *build_id)
{
	const struct data_verifier unknown = { .facts = facts };

	return verifier_judge(&unknown, dso, build_id);
}

bool dso_open(const struct dso *dso, const char *build_id, enum verdict verdict,
	      uint32_t pid, const struct strings *dirs, struct elf *elf)
{
	struct elf_query query = {
		.path = dso->path.ptr,
		.build_id = build_id,
		.dirs = dirs->at,
		.dir_count = dirs->len,
		.inode = dso->identity.inode,
	};

	/* The process id may have been used again since. */
	if (*build_id || (verdict != VERDICT_SAME &&
			  verdict != VERDICT_CHANGED && query.inode))
		query.pid = pid;
	if (elf_open(elf, &query) == VERDICT_SAME &&
	    (verdict == VERDICT_SAME || elf->live))
		return true;
	elf_close(elf);
	query.pid = 0;
	query.elsewhere = true;
	return verdict != VERDICT_SAME && dirs->len &&
	       elf_open(elf, &query) == VERDICT_SAME;
}

bool running_release(struct buf *out)
{
	bool known = os_read_file("/proc/sys/kernel/osrelease", out);

	out->len = span_trim_right(buf_span(out)).len;
	return known;
}
