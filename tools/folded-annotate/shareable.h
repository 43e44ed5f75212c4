/*
 * Which files --embed may copy from. A recording from someone else can name any
 * path as its source, such as that of a private key.
 */
#pragma once

#include "lib/annotate/locate.h"

/*
 * Replaces `real` with the file that `path` leads to. Returns why it must not
 * be copied, or NULL.
 */
const char *shareable_refusal(struct buf *real, const char *path,
			      const struct source_options *options);
