/* The static text around the boxes. Each function returns where it ends. */
#pragma once

#include "boxes.h"

/* The title and the subtitle, from the top of the page. */
double caption_heading(struct buf *out, const struct graph *graph,
		       double page_width);
/* The total, the facts, the legend and the warnings, from `top` down. */
double caption_footer(struct buf *out, const struct graph *graph,
		      struct selection selection, double page_width,
		      double top);
