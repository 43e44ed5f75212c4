/*
 * The functions whose names hold a text, or match it as a regular expression.
 * Names are tried as they come into view, and the others between two keys.
 */
#pragma once

#include "data.h"
#include "lib/profile/pattern.h"

struct search {
	struct buf text;  /* empty when there is no search */
	unsigned version; /* grows when the matches change */
	/* Private. */
	const struct data *data;
	struct pattern pattern;
	signed char *results; /* by function: 0 until tried, then 1 or -1 */
	bool plain; /* the text has no operator of regular expressions */
	bool any_case;
	struct buf lowered; /* the name that is being tried, in lower case */
	uint32_t tried;
	uint64_t weight;
	unsigned weighed[2]; /* the versions for which `weight` holds */
};

void search_init(struct search *search, const struct data *data);
void search_deinit(struct search *search);
/* Case matters only in a text that has a capital letter. */
void search_set(struct search *search, struct span text);
/* Private: search_matches, for a name that has not been tried. */
bool search_try(struct search *search, uint32_t function);

/* False with no search. */
static inline bool search_matches(struct search *search, uint32_t function)
{
	signed char result = search->results[function];

	return result ? result > 0 : search_try(search, function);
}

static inline bool search_is_done(const struct search *search)
{
	return !search->text.len || search->tried == search->data->names.count;
}

/* Tries more names, for a few milliseconds. */
void search_go_on(struct search *search);
/* True if the expression backtracked too much, and has no result. */
bool search_failed(const struct search *search);
/* The weight of the stacks that hold a match, once the search is done. */
uint64_t search_weight(struct search *search);
