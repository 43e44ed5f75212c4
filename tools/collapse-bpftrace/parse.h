/* What bpftrace prints: text, or with -f json an object on each line. */
#pragma once

#include "maps.h"

bool parse_bpftrace(struct maps *maps, struct reader *in);
/* One line that starts with "{". */
bool parse_json_line(struct maps *maps, struct reader *in, struct span line);
