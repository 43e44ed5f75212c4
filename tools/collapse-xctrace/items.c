#include "items.h"

#include "lib/base/mem.h"

/* Ids count up from 1, with gaps for the elements that are not kept. */
#define SPREAD 16
#define HEAD_START 4096

void items_deinit(struct items *items)
{
	free(items->near);
	free(items->far);
	map64_deinit(&items->far_ids);
}

void items_set(struct items *items, uint64_t id, struct item item)
{
	if (id < HEAD_START + SPREAD * items->defined++) {
		items->near = mem_grow(items->near, &items->near_cap,
				       (size_t)id + 1, sizeof item);
		while (items->near_count <= id)
			items->near[items->near_count++] = (struct item){ 0 };
		items->near[id] = item;
		return;
	}
	items->far = mem_grow(items->far, &items->far_cap, items->far_count + 1,
			      sizeof item);
	map64_set(&items->far_ids, id, (uint32_t)items->far_count);
	items->far[items->far_count++] = item;
}

struct item items_get(const struct items *items, uint64_t id)
{
	uint32_t index;

	if (id < items->near_count && items->near[id].kind != ELEMENT_OTHER)
		return items->near[id];
	if (map64_get(&items->far_ids, id, &index))
		return items->far[index];
	return (struct item){ 0 };
}
