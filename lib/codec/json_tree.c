#include "lib/codec/json.h"

#include "lib/base/mem.h"

struct branch {
	struct json_items children;
	uint32_t value;
};

bool json_walk_tree(struct json_doc *doc, const json_t *top, uint32_t above,
		    json_node_fn *visit, void *arg)
{
	struct branch *path = NULL;
	size_t depth = 0, cap = 0;
	const json_t *node = top;
	uint32_t value;

	while (visit(node, depth ? path[depth - 1].value : above, &value,
		     arg)) {
		const json_t *children = json_member(node, "children");

		if (children) {
			path = mem_grow(path, &cap, depth + 1, sizeof *path);
			path[depth].value = value;
			json_items_init(&path[depth++].children, doc, children,
					"\"children\" of a node");
		}
		while (depth && !json_items_next(&path[depth - 1].children))
			depth--;
		if (!depth)
			break;
		node = path[depth - 1].children.item;
	}
	while (depth)
		json_items_deinit(&path[--depth].children);
	free(path);
	return !doc->in->failed;
}
