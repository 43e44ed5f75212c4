/* What processes and the kernel have mapped as code. */
#pragma once

#include "collapse-perf/file/record.h"

#include "lib/base/buf.h"
#include "lib/base/strtab.h"

enum object_kind {
	OBJECT_NONE, /* memory that no mapping covers */
	OBJECT_FILE,
	OBJECT_VDSO,
	OBJECT_JIT, /* anonymous memory, named by the process's perf map */
	OBJECT_KERNEL,
	OBJECT_KERNEL_MODULE,
	OBJECT_KERNEL_SYMBOL, /* such as a BPF program; `path` is its name */
};

/* What tells apart objects with one path. It has no padding; 0 is unknown. */
struct object_identity {
	uint64_t inode, generation;
	/* Where a kernel module starts, or the kernel's anchor symbol lies. */
	uint64_t address;
	uint16_t kind, build_id_len;
	char build_id[BUILD_ID_MAX];
};

struct data_object {
	struct object_identity identity;
	struct span path; /* ends in a NUL */
	uint64_t first_mapped;
};

/* Object 0 is of the kind OBJECT_NONE. */
struct data_objects {
	struct data_object *at;
	size_t len, cap;
	uint32_t kernel; /* 0 until it is known */
	/* Private. */
	struct strtab keys;
	struct buf key;
};

void objects_init(struct data_objects *objects);
void objects_deinit(struct data_objects *objects);
/* The index of an object, which is added if it is new. */
uint32_t objects_intern(struct data_objects *objects,
			const struct object_identity *identity,
			struct span path, uint64_t time);
/* The object of an MMAP or MMAP2 record. False if its name has no end. */
bool objects_from_mmap(struct data_objects *objects, struct span record,
		       uint64_t time, uint32_t *object);
#define MMAP_UNENDED "a mapping's name has no end"
/* The kernel, even if the recording has not said where it lies. */
uint32_t objects_kernel(struct data_objects *objects);

/* The kernel's path; its mapping has the name of the anchor symbol after it. */
#define KERNEL_PATH "[kernel.kallsyms]"

/* The object as perf prints it, and lists its build id. Ends in a NUL. */
static inline struct span object_path(const struct data_object *object)
{
	return object->identity.kind == OBJECT_KERNEL ? SPAN(KERNEL_PATH)
						      : object->path;
}

static inline bool object_is_kernel(const struct data_object *object)
{
	return object->identity.kind >= OBJECT_KERNEL;
}
