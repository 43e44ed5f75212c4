/* The two syntaxes of thread dumps. A file may hold any number of dumps. */
#pragma once

#include "dumps.h"

/* What jstack, kill -3, Thread.print and Thread.dump_to_file write. */
bool parse_text(struct dumps *dumps, struct reader *in);
/* What Thread.dump_to_file -format=json writes. */
bool parse_json(struct dumps *dumps, struct reader *in);
