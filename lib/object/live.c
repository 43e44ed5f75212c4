#include "lib/object/live.h"

#include "lib/object/identity.h"

struct mapping {
	uint64_t start, end, inode;
	struct span path;
};

static void proc_path(struct buf *path, uint64_t pid, const char *name)
{
	path->len = 0;
	buf_str(path, "/proc/");
	buf_u64(path, pid);
	buf_str(path, name);
}

void live_root(struct buf *root, uint64_t pid)
{
	proc_path(root, pid, "/root");
}

/* "55d0c2a01000-55d0c2a02000 r-xp 00001000 fe:01 131 /srv/app (deleted)" */
static bool parse_mapping(struct span line, struct mapping *mapping)
{
	struct span word;

	if (!span_take_hex(&line, &mapping->start) || !span_take(&line, "-") ||
	    !span_take_hex(&line, &mapping->end))
		return false;
	for (int i = 0; i < 4; i++)
		if (!span_take_word(&line, &word))
			return false;
	mapping->path = span_trim_left(line);
	span_take_last(&mapping->path, " (deleted)");
	return span_to_u64(word, &mapping->inode);
}

static bool same_inode(uint64_t a, uint64_t b)
{
	return !identity_inodes_differ((struct os_stamp){ .inode = a },
				       (struct os_stamp){ .inode = b });
}

static bool leads_to(const struct buf *path, uint64_t inode)
{
	struct os_stamp stamp;

	return identity_stamp(buf_span(path), &stamp) &&
	       same_inode(stamp.inode, inode);
}

/* map_files has every file, even a deleted library, but only for root. */
static bool find_mapped(struct buf *found, uint64_t pid,
			const struct mapping *mapping)
{
	live_root(found, pid);
	buf_add(found, mapping->path);
	if (leads_to(found, mapping->inode))
		return true;
	proc_path(found, pid, "/exe");
	if (leads_to(found, mapping->inode))
		return true;
	proc_path(found, pid, "/map_files/");
	buf_hex(found, mapping->start);
	buf_char(found, '-');
	buf_hex(found, mapping->end);
	return leads_to(found, 0);
}

bool live_find_file(struct buf *found, uint64_t pid, struct span path,
		    uint64_t inode)
{
	struct buf maps = { 0 };
	struct span rest, line;
	struct mapping mapping;
	bool ok = false;

	proc_path(found, pid, "/maps");
	os_read_file(buf_string(found), &maps);
	rest = buf_span(&maps);
	/* Seen from outside a chroot, the path has that folder before it. */
	while (!ok && span_take_until(&rest, '\n', &line))
		ok = parse_mapping(line, &mapping) && mapping.inode &&
		     path.len && mapping.path.len >= path.len &&
		     span_equal(span_from(mapping.path,
					  mapping.path.len - path.len),
				path) &&
		     same_inode(inode, mapping.inode) &&
		     find_mapped(found, pid, &mapping);
	buf_deinit(&maps);
	return ok;
}

bool elf_open_own_vdso(struct elf *elf)
{
	struct buf maps = { 0 };
	struct span rest, line, vdso = SPAN("");
	struct mapping mapping;

	os_read_file("/proc/self/maps", &maps);
	rest = buf_span(&maps);
	while (span_take_until(&rest, '\n', &line))
		if (parse_mapping(line, &mapping) &&
		    span_is(mapping.path, "[vdso]") && span_has(line, " r-x"))
			/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
			vdso = (struct span){
				(const char *)(uintptr_t)mapping.start,
				(size_t)(mapping.end - mapping.start)
			};
	buf_deinit(&maps);
	return elf_init_memory(elf, vdso);
}

/* "NSpid:\t4277\t1" lists its ids from the outermost namespace in. */
bool live_jit_map(struct buf *found, uint64_t pid)
{
	struct buf status = { 0 };
	struct span rest, line, id = SPAN("");
	bool ok;

	proc_path(found, pid, "/status");
	os_read_file(buf_string(found), &status);
	rest = buf_span(&status);
	while (span_take_until(&rest, '\n', &line))
		if (span_take(&line, "NSpid:"))
			span_take_last_word(&line, &id);
	ok = span_is_digits(id);
	live_root(found, pid);
	buf_printf(found, "/tmp/perf-%.*s.map", SPAN_ARG(id));
	buf_deinit(&status);
	return ok;
}
