/*
 * What debug info says of some addresses, whoever read it: libdw,
 * llvm-symbolizer or an earlier run. The names are as the file spells them.
 */
#pragma once

#include "lib/base/buf.h"
#include "lib/base/hash/map64.h"
#include "lib/base/hash/strtab.h"

/* The deepest inlining that is accepted. */
#define MAX_INLINED 512

/* What the linker name of a closure holds, in Rust's older scheme. */
#define RUST_CLOSURE "$u7b$$u7b$closure$u7d$$u7d$"

/* A function at an address. The strings are in `strings`; 0 is "". */
struct answer_call {
	/* Its linker name, or else its name in the source. */
	uint32_t function;
	/* For a closure or a Pepper function, its name in the source. */
	uint32_t source;
	uint32_t file, line;
};

/* An address and its calls, the outermost first. It may have none. */
struct answer {
	uint64_t vaddr;
	uint32_t first, count;
};

struct answers {
	struct strtab strings;
	struct answer *at;
	struct answer_call *calls;
	size_t count, call_count;
	/* Private. */
	size_t cap, call_cap;
	struct map64 by_vaddr;
};

void answers_init(struct answers *answers);
void answers_deinit(struct answers *answers);
/* NULL for an address that has not been answered. */
const struct answer *answers_find(const struct answers *answers,
				  uint64_t vaddr);
/* Starts the answer for an address; answers_add_call then adds to it. */
void answers_start(struct answers *answers, uint64_t vaddr);
void answers_add_call(struct answers *answers, struct answer_call call);

/* Appends all answers in a form that answers_parse adds to empty ones. */
void answers_format(struct buf *out, const struct answers *answers);
/* False, leaving them empty, when the bytes are damaged. */
bool answers_parse(struct answers *answers, struct span bytes);
