/* The call tree of a .cpuprofile, in either form. */
#pragma once

#include "lib/codec/json.h"
#include "lib/profile/profile.h"

struct call {
	uint64_t id, hits;
	uint32_t frame; /* PROFILE_NONE for "(root)" */
	uint32_t node;	/* in the profile */
	bool idle;
};

/* Zero all but the first three fields. */
struct calls {
	struct json_doc *doc;
	struct profile *profile;
	bool sources;
	struct call *at;
	size_t len;
	/* Private. */
	size_t cap;
	struct map64 by_id;
	struct link *links;
	size_t link_count, link_cap;
	struct json_ints children;
	struct buf name;
};

/* Adds a list of "nodes". */
bool calls_add_list(struct calls *calls, const json_t *list);
/* Adds the nested nodes under the older form's "head". */
bool calls_add_tree(struct calls *calls, const json_t *head);
/* Once all are added, makes their stacks in the profile, under `root`. */
bool calls_make_stacks(struct calls *calls, uint32_t root);
/* NULL if there is no such node. */
const struct call *calls_find(const struct calls *calls, uint64_t id);
void calls_deinit(struct calls *calls);
