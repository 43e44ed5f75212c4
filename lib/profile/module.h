/*
 * A module: a mapped binary as the profile knows it. It holds what is needed to
 * find the file later and to tell whether it is the recorded one. folded(5)
 * describes each field.
 */
#pragma once

#include "lib/base/hash/strtab.h"

/* What the addresses of a module's frames are. */
enum address_kind {
	ADDRESS_UNKNOWN,
	ADDRESS_OFFSET,	  /* offsets in the file */
	ADDRESS_RELATIVE, /* distances from the image's base */
	ADDRESS_VADDR,	  /* virtual addresses as the file states them */
	ADDRESS_RUNTIME,  /* addresses in a process, with no known mapping */
	ADDRESS_KERNEL,	  /* addresses in the running kernel */
	ADDRESS_JIT,	  /* addresses that a JIT's perf map names */
	ADDRESS_LINE,	  /* line numbers in `source`; see source.h */
};

/* A number that may be absent, and for which 0 is a value like any other. */
struct optional {
	bool known;
	uint64_t value;
};

#define KNOWN(number) ((struct optional){ true, number })

/* In a profile's modules, the strings are the profile's, and "" if unknown. */
struct module {
	uint32_t key;
	enum address_kind kind;
	const char *build_id; /* lower-case hex */
	const char *path;
	struct optional code_hash, inode, bias;
	struct optional pid; /* a process in whose /proc the file was found */
	bool changed; /* the file at the path is known to be a later one */
	/* The kernel: a symbol and its address, and where a module starts. */
	const char *anchor, *release;
	struct optional anchor_address, start;
	const char *recorder, *arch, *code_id, *debug_path;
	const char *source; /* the source file, for ADDRESS_LINE */
	const char *code;   /* whose it is, where stated; see code.h */
	bool no_demangle;
	/* A second module for one file, holding inlined frames perf printed. */
	bool inlined_by_perf;
	/*
	 * The kind, and the fields after `path`, as text: "arch=arm64 a=b%20c".
	 * The key hashes this text, and it keeps what we do not understand.
	 */
	const char *kind_text, *fields_text;
};

/*
 * Completes a module, copying its strings to `strings`; NULL means "". Where
 * the two texts are set, the typed fields are parsed from them. Where they are
 * NULL, they are written from the typed fields.
 */
void module_complete(struct module *module, struct strtab *strings);
