/*
 * The table that xctrace exports, from its elements to samples. Any element is
 * written once with an id, and afterwards only as a ref to it.
 */
#pragma once

#include "items.h"
#include "lib/collapse/collapse.h"

/* Real exports nest seven deep. */
#define EXPORT_MAX_NESTING 64

/* The attributes that we use; `ptr` is NULL for an absent one. */
struct attributes {
	struct span id, ref, name, fmt, addr;
};

struct element {
	enum element_kind kind;
	bool is_ref, has_id;
	uint64_t id;
	struct item item;
	size_t first; /* the length of `stack` when it opened */
};

struct export
{
	struct collapse *c;
	struct reader *in;
	size_t depth;	 /* of open elements */
	bool wants_text; /* call export_text for the current one */
	/* Private. */
	struct element open[EXPORT_MAX_NESTING];
	struct item row[ELEMENT_COUNT]; /* by kind; ELEMENT_OTHER if absent */
	struct ids stack, runs;		/* frames, leaf first */
	struct buf text, schema;
	struct items items;
	struct map64 nodes;	  /* by the thread's node and a run's start */
	enum element_kind weight; /* ELEMENT_OTHER counts samples */
	bool foreign;		  /* the current table is no profile */
	uint64_t rows, foreign_rows, first_time, interval;
};

bool export_init(struct export *x, struct collapse *c);
void export_deinit(struct export *x);
enum element_kind export_kind(struct span name);
/* Keeps an attribute's value, if it is one that matters. */
void export_attribute(struct attributes *attributes, struct span name,
		      struct span value);

/* These return false after reporting. */
bool export_open(struct export *x, enum element_kind kind,
		 const struct attributes *attributes);
bool export_text(struct export *x, struct span text);
bool export_close(struct export *x);
bool export_finish(struct export *x);
