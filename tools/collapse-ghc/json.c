/* The report of +RTS -pj. */
#include "ghc.h"

#include "lib/codec/json.h"
#include "lib/io/diag.h"

#include <inttypes.h>

struct parser {
	struct collapse *c;
	struct json_doc doc;
	struct map64 frames; /* by cost centre id */
	enum weight weight;
	/* For per mille: the total, and how much of it has been seen. */
	uint64_t total, seen;
	struct buf name;
};

/* {"id": 2, "label": "go", "module": "Main", ...} */
static bool read_centres(struct parser *p)
{
	struct json_items rows;
	uint64_t id;

	json_items_init(&rows, &p->doc,
			json_member(p->doc.root, "cost_centres"),
			"\"cost_centres\"");
	while (json_items_next(&rows) &&
	       json_member_u64(&p->doc, rows.item, "id", "a cost centre", &id))
		map64_set(&p->frames, id,
			  centre_frame(
				  p->c, &p->name,
				  json_text(json_member(rows.item, "module")),
				  json_text(json_member(rows.item, "label"))));
	json_items_deinit(&rows);
	return !p->doc.in->failed;
}

static uint64_t per_mille(uint64_t part, uint64_t whole)
{
	if (part >= whole)
		return part ? PER_MILLE : 0;
	return (uint64_t)((double)part / (double)whole * PER_MILLE + 0.5);
}

/* Rounds the running sum, so that many small costs do not round to nothing. */
static bool take_share(struct parser *p, uint64_t *cost)
{
	uint64_t before = per_mille(p->seen, p->total);

	if (*cost > p->total - p->seen)
		return reader_fail(p->doc.in, "the costs add up to more than "
					      "the profile's total");
	p->seen += *cost;
	*cost = per_mille(p->seen, p->total) - before;
	return true;
}

/* {"id": 2, "entries": 9, "alloc": 64, "ticks": 150, "children": []} */
static bool add_node(const json_t *row, uint32_t parent, uint32_t *node,
		     void *arg)
{
	static const char *const keys[] = {
		[WEIGHT_TICKS] = "ticks", [WEIGHT_TIME] = "ticks",
		[WEIGHT_ALLOC] = "alloc", [WEIGHT_ENTRY] = "entries",
		[WEIGHT_BYTES] = "alloc",
	};
	struct parser *p = arg;
	uint64_t id, own, cost;
	uint32_t frame;

	if (!json_member_u64(&p->doc, row, "id", "a node", &id) ||
	    !json_member_u64(&p->doc, row, keys[p->weight], "a node", &own))
		return false;
	if (!map64_get(&p->frames, id, &frame))
		return reader_fail(p->doc.in,
				   "a node names cost centre %" PRIu64
				   ", which is not in \"cost_centres\"",
				   id);
	*node = profile_child(&p->c->profile, parent, frame);
	cost = own;
	if ((p->weight == WEIGHT_TIME || p->weight == WEIGHT_ALLOC) &&
	    !take_share(p, &cost))
		return false;
	return centre_add(p->c, *node, p->weight, cost, own);
}

static bool read_profile(struct parser *p)
{
	const json_t *root = p->doc.root;

	if (!json_member(root, "profile") || !json_member(root, "cost_centres"))
		return reader_fail(p->doc.in,
				   "unknown layout: GHC's JSON has "
				   "\"cost_centres\" and \"profile\"");
	weight_note_tick(p->c, (uint64_t)json_integer_value(
				       json_member(root, "tick_interval")));
	return weight_choose(p->c, true, &p->weight) &&
	       json_member_u64(&p->doc, root, "total_ticks", "the profile",
			       &p->total) &&
	       weight_check_ticks(p->c, p->weight, p->total) &&
	       (p->weight != WEIGHT_ALLOC ||
		json_member_u64(&p->doc, root, "total_alloc", "the profile",
				&p->total)) &&
	       read_centres(p) &&
	       json_walk_tree(&p->doc, json_member(root, "profile"),
			      PROFILE_ROOT, add_node, p);
}

bool ghc_parse_json(struct collapse *c, struct reader *in)
{
	static const char *const lazy[] = { "cost_centres", NULL };
	struct parser p = { .c = c };
	bool ok = json_doc_init(&p.doc, in, lazy) && read_profile(&p);

	/* Only a syntax error has a line. */
	if (!ok && in->line)
		diag_warn(
			"some versions of GHC write a '\"' in a label without "
			"escaping it; +RTS -P gives a report that has no such "
			"fault");
	json_doc_deinit(&p.doc);
	map64_deinit(&p.frames);
	buf_deinit(&p.name);
	return ok;
}
