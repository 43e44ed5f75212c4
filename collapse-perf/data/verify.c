#include "verify.h"

#include "collapse-perf/perf.h"

#include "lib/object/elf.h"
#include "lib/os/os.h"

#define MILLISECOND 1000000
/* File times move in steps of the kernel's tick. */
#define TICK (20 * MILLISECOND)
/* perf's clock and the monotonic one start about together, at boot. */
#define CLOCK_GAP (2000 * (uint64_t)MILLISECOND)
/* Two clocks differ by less than one part in this many. */
#define DRIFT 1000

/* An overlay file system uses the high bits of an inode for itself. */
static bool is_other_file(const struct object_identity *identity,
			  uint64_t inode, uint64_t generation)
{
	return (identity->inode && inode &&
		(uint32_t)identity->inode != (uint32_t)inode) ||
	       (identity->generation && generation &&
		identity->generation != generation);
}

static void find_ambiguous(struct data_verifier *verifier)
{
	const struct data_object *objects = verifier->objects->at;
	struct strtab paths = { 0 };
	struct ids first = { 0 };

	for (size_t i = 0; i < verifier->objects->len; i++) {
		const struct object_identity *identity = &objects[i].identity;
		uint32_t path = strtab_intern(&paths, objects[i].path);

		if (path == first.len)
			ids_push(&first, (uint32_t)i);
		else if (is_other_file(&objects[first.at[path]].identity,
				       identity->inode, identity->generation))
			strtab_intern(&verifier->ambiguous, objects[i].path);
	}
	strtab_deinit(&paths);
	ids_deinit(&first);
}

/* False for anything but a regular file. */
static bool stamp_path(struct span path, struct os_stamp *stamp)
{
	char *name = mem_string(path.ptr, path.len);
	int fd = os_open_regular(name);
	bool known = fd >= 0 && os_file_stamp(fd, stamp);

	if (fd >= 0)
		os_close(fd);
	free(name);
	return known;
}

void verifier_init(struct data_verifier *verifier, const struct data_file *file,
		   const struct data_objects *objects, struct data_times times)
{
	uint64_t now = os_now(), uptime = os_milliseconds() * MILLISECOND;
	uint64_t slack = CLOCK_GAP + uptime / DRIFT;
	/* Too late, if anything, for a recording from an earlier boot. */
	uint64_t by_clock = now - uptime + times.last;
	struct os_stamp stamp;

	*verifier = (struct data_verifier){
		.facts = &file->facts,
		.objects = objects,
		.times = times,
		.ended = now,
	};
	if (file->in->path ? stamp_path(span_of(file->in->path), &stamp)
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

static bool written_since_mapped(const struct data_verifier *verifier,
				 const struct data_object *object,
				 uint64_t modified)
{
	uint64_t mapped = object->first_mapped ? object->first_mapped
					       : verifier->times.first;
	uint64_t before_end = mapped < verifier->times.last
				      ? verifier->times.last - mapped
				      : 0;

	before_end -= before_end / DRIFT;
	before_end = before_end > TICK ? before_end - TICK : 0;
	return before_end < verifier->ended &&
	       modified > verifier->ended - before_end;
}

/*
 * Whether perf took the listed id from another file than the mapped one: from
 * its replacement, or from the host's file at a container's path.
 */
static bool listed_wrongly(const struct data_verifier *verifier,
			   const struct data_object *object, const char *id)
{
	struct elf_query query = { .path = object->path.ptr };
	struct os_stamp stamp;
	struct elf elf;
	bool wrong;
	uint32_t unused;

	if (strtab_find(&verifier->ambiguous, object->path, &unused))
		return true;
	if (!verifier->original || !stamp_path(object->path, &stamp) ||
	    stamp.modified >= verifier->ended)
		return false;
	if (!(is_other_file(&object->identity, stamp.inode, stamp.generation) ||
	      written_since_mapped(verifier, object, stamp.modified)) ||
	    elf_open(&elf, &query) != OBJECT_FOUND)
		return false;
	wrong = span_is(buf_span(&elf.build_id), id);
	elf_close(&elf);
	return wrong;
}

enum verdict verifier_judge(const struct data_verifier *verifier,
			    const struct data_object *object,
			    struct buf *build_id)
{
	const struct object_identity *identity = &object->identity;
	struct span path = object_path(object);
	const char *listed = facts_build_id(verifier->facts, path);
	/* perf inject writes its jitted-*.so files after the recording. */
	bool plain = identity->kind == OBJECT_FILE && !perf_module_is_jit(path);
	struct os_stamp stamp;

	buf_hex_bytes(build_id, (struct span){ identity->build_id,
					       identity->build_id_len });
	if (!build_id->len && *listed &&
	    !(plain && listed_wrongly(verifier, object, listed)))
		buf_str(build_id, listed);
	if (build_id->len)
		return VERDICT_BUILD_ID;
	if (!plain)
		return VERDICT_SAME;
	span_take_last(&path, " (deleted)");
	if (!stamp_path(path, &stamp))
		return VERDICT_MISSING;
	if (is_other_file(identity, stamp.inode, stamp.generation))
		return VERDICT_CHANGED;
	/* A time in the future is another machine's, and says nothing. */
	if (stamp.modified <= os_now() &&
	    written_since_mapped(verifier, object, stamp.modified))
		return VERDICT_CHANGED;
	return VERDICT_SAME;
}
