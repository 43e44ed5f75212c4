/* Reads V8's nodes, whose members may come in any order, into calls. */
#pragma once

#include "calls.h"
#include "input.h"

/* The array "nodes", in which nodes name their parent or children by id. */
void nodes_read_list(struct input *in, struct calls *calls);
/* The older form's "head", a node that holds its children. */
void nodes_read_tree(struct input *in, struct calls *calls);
void nodes_deinit(struct input *in);
