/*
 * All that collapsers share: the common options, files, output and exit status.
 * A collapser is a struct collapser and one parse function.
 */
#pragma once

#include "lib/cli/options.h"
#include "lib/io/detect.h"
#include "lib/profile/times.h"

/* The most distinct reasons that collapse_leave_out can count. */
#define COLLAPSE_REASONS 8

/* One run of a collapser. */
struct collapse {
	struct profile profile;
	struct reader *in; /* the input being parsed */
	size_t input;	   /* its place among the inputs, from 0 */
	/* A parser sets this if, of several inputs, any may hold no samples. */
	bool may_be_empty;
	/* The common options. */
	const char *weight; /* NULL for the default */
	bool threads;	    /* give stacks a root frame for their thread */
	bool idle;
	unsigned name_flags; /* for name_from_symbol */
	uint64_t from, to;   /* nanoseconds; `to` is UINT64_MAX if not given */
	bool times;	     /* keep each sample's time and thread */
	bool meta, verbose;
	int locations; /* 1, 0, or -1 if not given; see collapse_locations */
	/* The thread of the samples to come; see collapse_thread. */
	uint32_t thread;
	/*
	 * What the parser knows of this input: profiler, event, rate and span.
	 * The strings are literals, or come from profile_string.
	 */
	struct recording recording;
	/* Private. */
	bool times_optional, no_meta;
	struct tree clocked; /* the samples of collapse_add_clocked */
	uint64_t clocked_count;
	struct {
		const char *why;
		uint64_t samples;
	} left_out[COLLAPSE_REASONS];
	bool located;
	struct strtab symbols;
	struct ids symbol_frames;
	struct buf scratch;
};

struct collapser {
	const char *name, *summary;
	enum format format;
	const struct option_row *options; /* its own, or NULL */
	/* What --weight accepts, ending in NULL; NULL if the file decides. */
	const char *const *weights;
	const char *weight_help; /* "period (the default) or samples" */
	/* Without times, the options that need them are usage errors. */
	bool has_times;
	/* No times, but an order: --time-order alone is allowed. */
	bool has_order;
	/* Optional: checks the options together. False is a usage error. */
	bool (*prepare)(struct collapse *c, void *arg);
	/*
	 * Adds one input to c->profile. It calls collapse_unit, and returns
	 * false only after reporting, most often through reader_fail. Input of
	 * another kind, empty input and input that adds no weight are reported
	 * for it.
	 */
	bool (*parse)(struct collapse *c, struct reader *in, void *arg);
	/* Optional: replaces the writing of the output. Returns the status. */
	int (*print)(struct collapse *c, unsigned folded_flags, void *arg);
};

/* All of a collapser's main. `arg` is handed to its functions. */
int collapse_main(const struct collapser *collapser, void *arg, int argc,
		  char **argv);

/* Says what the weights count. Fails if an earlier input had another unit. */
bool collapse_unit(struct collapse *c, const char *unit);
/*
 * The same for a heap, where the unit leaves it open what was counted. `type`
 * is pprof's word: "inuse_space", "alloc_space", "inuse_objects" and so on.
 */
bool collapse_heap_unit(struct collapse *c, const char *type);
/*
 * Whether frames get a location: as --locations or --no-locations says, or else
 * `by_default`. If it never returns true, the output has no locations.
 */
bool collapse_locations(struct collapse *c, bool by_default);
/* The frame for a symbol, through name_from_symbol once per distinct one. */
uint32_t collapse_symbol(struct collapse *c, struct span symbol);

/* True when `time` is at or after --from and before --to. */
static inline bool collapse_covers(const struct collapse *c, uint64_t time)
{
	return time >= c->from && (time < c->to || c->to == UINT64_MAX);
}

/* True with --from or --to. */
static inline bool collapse_has_span(const struct collapse *c)
{
	return c->from || c->to != UINT64_MAX;
}

/* True when each sample is kept, and not only the sums. */
static inline bool collapse_keeps_samples(const struct collapse *c)
{
	return c->times || c->profile.ordered;
}

/* False when no option looks at the samples' times. */
static inline bool collapse_needs_times(const struct collapse *c)
{
	return collapse_keeps_samples(c) || collapse_has_span(c);
}

/* True when an input that has no times is an error. */
static inline bool collapse_demands_times(const struct collapse *c)
{
	return (c->times && !c->times_optional) || c->profile.ordered ||
	       collapse_has_span(c);
}

/*
 * For an input that turns out to have no times: true if they were only welcome
 * (--times-if-any), and then collapse_needs_times is false for the rest of it.
 * If it returns false, fail and say so.
 */
bool collapse_do_without_times(struct collapse *c);

/*
 * Says which thread the following samples are of, with or without --no-threads.
 * An id may be THREAD_NO_ID and the name empty; a renamed thread takes its last
 * name. It sets and returns c->thread, which a parser may save, and set again
 * within one input. Without --times it does nothing, quickly.
 */
static inline uint32_t collapse_thread(struct collapse *c, int64_t pid,
				       int64_t tid, struct span name)
{
	if (c->times)
		c->thread = profile_live_thread(&c->profile, pid, tid, name);
	return c->thread;
}

/* Reports that the weights do not fit. Always returns false. */
bool collapse_overflow(struct collapse *c);
/* Adds weight from an unknown number of samples. Reports an overflow. */
bool collapse_add(struct collapse *c, uint32_t node, uint64_t weight);
/* Adds the weight of that many samples, which folded-diff needs for noise. */
bool collapse_add_samples(struct collapse *c, uint32_t node, uint64_t weight,
			  uint64_t samples);
/*
 * Adds samples taken `time` nanoseconds after the input's first one, unless
 * --from or --to leaves them out. They may come in any order.
 */
bool collapse_add_timed(struct collapse *c, uint32_t node, uint64_t weight,
			uint64_t samples, uint64_t time);
/*
 * The same for one sample at `clock` nanoseconds by any clock. The earliest one
 * of the input becomes time 0, and `node` must stay valid until the parser
 * ends.
 */
bool collapse_add_clocked(struct collapse *c, uint32_t node, uint64_t weight,
			  uint64_t clock);
/*
 * Adds weight that is spread evenly over `length` nanoseconds from `time`, such
 * as a wait. --from and --to keep their part of it, and --times cuts it into
 * samples of a millisecond, or a thousand longer ones at most.
 */
bool collapse_add_interval(struct collapse *c, uint32_t node, uint64_t weight,
			   uint64_t time, uint64_t length);
/* For collapse_main: adds what collapse_add_clocked has held back. */
bool collapse_add_held(struct collapse *c);
/*
 * Counts samples that are left out on purpose, for one line after the input:
 * "left out 12 samples " and `why`, which must last: "of idle threads; --idle
 * keeps them".
 */
void collapse_leave_out(struct collapse *c, const char *why, uint64_t samples);
/* The usual `why` for samples that --idle would keep. */
#define COLLAPSE_IDLE "of waiting threads; --idle keeps them"
/* The one for --from and --to. */
#define COLLAPSE_OUTSIDE "outside the span of --from and --to"
