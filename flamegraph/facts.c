#include "facts.h"

#include "lib/base/units.h"

void facts_list(struct strtab *facts, const struct graph *graph)
{
	recording_list_facts(facts, &graph->profile);
}

void facts_pruned(struct buf *out, const struct graph *graph)
{
	if (!graph->pruned)
		return;
	buf_str(out, "The embedded tree was pruned: ");
	units_grouped(out, graph->pruned, 0);
	buf_str(out, " narrow frames are merged into " PRUNED_NAME);
}

void facts_list_warnings(struct strtab *warnings, const struct graph *graph)
{
	struct buf text = { 0 };

	recording_list_warnings(warnings, &graph->profile);
	facts_pruned(&text, graph);
	if (text.len)
		strtab_intern(warnings, buf_span(&text));
	buf_deinit(&text);
}
