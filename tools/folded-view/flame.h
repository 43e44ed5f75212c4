/* Where the boxes of the graph in view are, for drawing and for the keys. */
#pragma once

#include "app.h"

struct scene {
	struct flame *flame;
	const struct stacks *stacks;
	uint64_t start, weight; /* of the zoomed box */
	int columns;		/* 0 if that has no weight */
	uint32_t *at;		/* by column: the stack at its middle */
};

void scene_init(struct scene *scene, struct app *app);
void scene_deinit(struct scene *scene);
/* The box at a column and a depth, if there is one. */
bool scene_run(const struct scene *scene, int column, uint32_t depth,
	       struct run *run);
/* How many columns a box is wide, not rounded. */
double scene_width(const struct scene *scene, struct run run);
/* A thin box is drawn as a dot, if at all. */
bool scene_is_thin(const struct scene *scene, struct run run);
/* The depth of the deepest stack in view. */
uint32_t scene_depth(const struct scene *scene);

static inline bool run_equal(struct run a, struct run b)
{
	return a.first == b.first && a.depth == b.depth;
}
