/*
 * The code that a recording maps: files, the vDSO, JIT memory and the kernel.
 * perf calls each a dso. Those that can be named become the profile's modules.
 */
#pragma once

#include "collapse-perf/file/record.h"

#include "lib/base/buf.h"
#include "lib/base/hash/strtab.h"

struct elf;

enum dso_kind {
	DSO_NONE, /* memory that no mapping covers */
	DSO_FILE,
	DSO_VDSO,
	DSO_JIT, /* anonymous memory, named by the process's perf map */
	DSO_KERNEL,
	DSO_KERNEL_MODULE,
	DSO_KERNEL_SYMBOL, /* such as a BPF program; `path` is its name */
};

/* Distinguishes dsos that have the same path. No padding; 0 is unknown. */
struct dso_identity {
	uint64_t inode, generation;
	/* Where a kernel module starts, or the kernel's anchor symbol lies. */
	uint64_t address;
	uint16_t kind, build_id_len;
	char build_id[BUILD_ID_MAX];
};

struct dso {
	struct dso_identity identity;
	struct span path; /* ends in a NUL */
	uint64_t first_mapped;
	uint32_t pid; /* a process that mapped it */
	/* The file whose rules the unwinder has followed, if any; borrowed. */
	const struct elf *unwound_with;
};

/* Dso 0 is of the kind DSO_NONE. */
struct dsos {
	struct dso *at;
	size_t len, cap;
	uint32_t kernel; /* 0 until it is known */
	/* Private. */
	struct strtab keys;
	struct buf key;
};

void dsos_init(struct dsos *dsos);
void dsos_deinit(struct dsos *dsos);
/* The index of a dso, which is added if it is new. */
uint32_t dsos_intern(struct dsos *dsos, const struct dso_identity *identity,
		     struct span path, uint64_t time);
/* False for a mapping of data, and for one in a virtual machine. */
bool mmap_is_host_code(struct span record);
/* The dso of an MMAP or MMAP2 record. False if its name has no end. */
bool dsos_from_mmap(struct dsos *dsos, struct span record, uint64_t time,
		    uint32_t *dso);
#define MMAP_UNENDED "a mapping's name has no end"
/* The kernel, even if the recording has not said where it lies. */
uint32_t dsos_kernel(struct dsos *dsos);

/* The kernel's path; its mapping has the name of the anchor symbol after it. */
#define KERNEL_PATH "[kernel.kallsyms]"

/* The dso as perf prints it, and lists its build id. Ends in a NUL. */
static inline struct span dso_path(const struct dso *dso)
{
	return dso->identity.kind == DSO_KERNEL ? SPAN(KERNEL_PATH) : dso->path;
}

static inline bool dso_is_kernel(const struct dso *dso)
{
	return dso->identity.kind >= DSO_KERNEL;
}
