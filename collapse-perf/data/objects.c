#include "objects.h"

#include "lib/base/mem.h"

/* Where MMAP and MMAP2 records keep their fields. */
enum {
	MMAP_PID = 8,
	MMAP_START = 16,
	MMAP_OFFSET = 32,
	MMAP_NAME = 40,
	MMAP2_ID_LEN = 40,
	MMAP2_ID = 44,
	MMAP2_INODE = 48,
	MMAP2_GENERATION = 56,
	MMAP2_NAME = 72,
};

#define MISC_MMAP_BUILD_ID 0x4000

void objects_init(struct data_objects *objects)
{
	*objects = (struct data_objects){ 0 };
	objects_intern(objects, &(struct object_identity){ 0 },
		       SPAN("[unknown]"), 0);
}

void objects_deinit(struct data_objects *objects)
{
	free(objects->at);
	strtab_deinit(&objects->keys);
	buf_deinit(&objects->key);
}

uint32_t objects_intern(struct data_objects *objects,
			const struct object_identity *identity,
			struct span path, uint64_t time)
{
	uint32_t index;

	objects->key.len = 0;
	buf_add(&objects->key,
		(struct span){ (const char *)identity, sizeof *identity });
	buf_add(&objects->key, path);
	index = strtab_intern(&objects->keys, buf_span(&objects->key));
	if (index < objects->len)
		return index;
	objects->at = mem_grow(objects->at, &objects->cap, objects->len + 1,
			       sizeof *objects->at);
	objects->at[objects->len++] = (struct data_object){
		.identity = *identity,
		.path = span_from(strtab_get(&objects->keys, index),
				  sizeof *identity),
		.first_mapped = time,
	};
	return index;
}

uint32_t objects_kernel(struct data_objects *objects)
{
	const struct object_identity kernel = { .kind = OBJECT_KERNEL };

	if (!objects->kernel)
		objects->kernel =
			objects_intern(objects, &kernel, SPAN(KERNEL_PATH), 0);
	return objects->kernel;
}

static bool is_anonymous(struct span name)
{
	static const char *const prefixes[] = {
		"//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
		"[stack", "[heap]",    "[anon",
	};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (span_starts(name, prefixes[i]))
			return true;
	return false;
}

static uint32_t intern_jit(struct data_objects *objects, uint32_t pid)
{
	const struct object_identity jit = { .kind = OBJECT_JIT };
	struct buf path = { 0 };
	uint32_t index;

	buf_printf(&path, "/tmp/perf-%u.map", (unsigned)pid);
	index = objects_intern(objects, &jit, buf_span(&path), 0);
	buf_deinit(&path);
	return index;
}

static void read_mmap2_identity(struct span record,
				struct object_identity *identity)
{
	struct span id;

	if (!(record_misc(record) & MISC_MMAP_BUILD_ID)) {
		identity->inode = data_u64(record, MMAP2_INODE);
		identity->generation = data_u64(record, MMAP2_GENERATION);
		return;
	}
	id = span_head(bytes_slice(record, MMAP2_ID, BUILD_ID_MAX),
		       bytes_little(record, MMAP2_ID_LEN, 1));
	memcpy(identity->build_id, id.ptr, id.len);
	identity->build_id_len = (uint16_t)id.len;
}

bool objects_from_mmap(struct data_objects *objects, struct span record,
		       uint64_t time, uint32_t *object)
{
	bool second = record_type(record) == RECORD_MMAP2;
	struct object_identity identity = { .kind = OBJECT_FILE };
	struct span name;

	if (!data_string(record, second ? MMAP2_NAME : MMAP_NAME, &name))
		return false;
	if (second)
		read_mmap2_identity(record, &identity);
	if (record_mode(record) != MODE_KERNEL) {
		if (is_anonymous(name)) {
			*object =
				intern_jit(objects, data_u32(record, MMAP_PID));
			return true;
		}
		if (span_is(name, "[vdso]")) {
			identity.kind = OBJECT_VDSO;
			if (data_u64(record, MMAP_START) <= UINT32_MAX)
				name = SPAN("[vdso32]");
		}
	} else if (span_starts(name, KERNEL_PATH)) {
		identity.kind = OBJECT_KERNEL;
		identity.address = data_u64(record, MMAP_OFFSET);
	} else {
		identity.kind = OBJECT_KERNEL_MODULE;
		identity.address = data_u64(record, MMAP_START);
	}
	*object = objects_intern(objects, &identity, name, time);
	if (identity.kind == OBJECT_KERNEL)
		objects->kernel = *object;
	return true;
}
