/* Private to lib/profile: creating and freeing a tree. */
#pragma once

#include "lib/profile/profile.h"

/* A tree of the root alone; `paired` gives it `before`. */
void tree_init(struct tree *tree, bool paired);
void tree_deinit(struct tree *tree);
