#include "dsos.h"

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

#define MISC_GUEST_USER 5
#define MISC_MMAP_BUILD_ID 0x4000

void dsos_init(struct dsos *dsos)
{
	*dsos = (struct dsos){ 0 };
	dsos_intern(dsos, &(struct dso_identity){ 0 }, SPAN("[unknown]"), 0);
}

void dsos_deinit(struct dsos *dsos)
{
	free(dsos->at);
	strtab_deinit(&dsos->keys);
	buf_deinit(&dsos->key);
}

uint32_t dsos_intern(struct dsos *dsos, const struct dso_identity *identity,
		     struct span path, uint64_t time)
{
	uint32_t index;

	dsos->key.len = 0;
	buf_add(&dsos->key,
		(struct span){ (const char *)identity, sizeof *identity });
	buf_add(&dsos->key, path);
	index = strtab_intern(&dsos->keys, buf_span(&dsos->key));
	if (index < dsos->len)
		return index;
	dsos->at =
		mem_grow(dsos->at, &dsos->cap, dsos->len + 1, sizeof *dsos->at);
	dsos->at[dsos->len++] = (struct dso){
		.identity = *identity,
		.path = span_from(strtab_get(&dsos->keys, index),
				  sizeof *identity),
		.first_mapped = time,
	};
	return index;
}

uint32_t dsos_kernel(struct dsos *dsos)
{
	const struct dso_identity kernel = { .kind = DSO_KERNEL };

	if (!dsos->kernel)
		dsos->kernel = dsos_intern(dsos, &kernel, SPAN(KERNEL_PATH), 0);
	return dsos->kernel;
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

static uint32_t intern_jit(struct dsos *dsos, uint32_t pid)
{
	const struct dso_identity jit = { .kind = DSO_JIT };
	struct buf path = { 0 };
	uint32_t index;

	buf_printf(&path, "/tmp/perf-%u.map", (unsigned)pid);
	index = dsos_intern(dsos, &jit, buf_span(&path), 0);
	buf_deinit(&path);
	return index;
}

static void read_mmap2_identity(struct span record,
				struct dso_identity *identity)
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

/* perf inject -B gives a guest's mode to some files of the host. */
bool mmap_is_host_code(struct span record)
{
	uint16_t misc = record_misc(record);

	return !(misc & MISC_MMAP_DATA) &&
	       (record_mode(record) != MODE_OTHER ||
		((misc & 7) == MISC_GUEST_USER && misc & MISC_MMAP_BUILD_ID));
}

bool dsos_from_mmap(struct dsos *dsos, struct span record, uint64_t time,
		    uint32_t *dso)
{
	bool second = record_type(record) == RECORD_MMAP2;
	struct dso_identity identity = { .kind = DSO_FILE };
	struct span name;

	if (!data_string(record, second ? MMAP2_NAME : MMAP_NAME, &name))
		return false;
	if (second)
		read_mmap2_identity(record, &identity);
	if (record_mode(record) != MODE_KERNEL) {
		if (is_anonymous(name)) {
			*dso = intern_jit(dsos, data_u32(record, MMAP_PID));
			return true;
		}
		if (span_is(name, "[vdso]")) {
			identity.kind = DSO_VDSO;
			if (data_u64(record, MMAP_START) <= UINT32_MAX)
				name = SPAN("[vdso32]");
		}
	} else if (span_starts(name, KERNEL_PATH)) {
		identity.kind = DSO_KERNEL;
		identity.address = data_u64(record, MMAP_OFFSET);
		/* perf inject -B drops the anchor, but not where it was. */
		if (span_is(name, KERNEL_PATH) && !identity.address) {
			name = SPAN(KERNEL_PATH "_text");
			identity.address = data_u64(record, MMAP_START);
		}
	} else {
		identity.kind = DSO_KERNEL_MODULE;
		identity.address = data_u64(record, MMAP_START);
	}
	*dso = dsos_intern(dsos, &identity, name, time);
	if (!dsos->at[*dso].pid)
		dsos->at[*dso].pid = data_u32(record, MMAP_PID);
	if (identity.kind == DSO_KERNEL)
		dsos->kernel = *dso;
	return true;
}
