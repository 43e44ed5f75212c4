/* Thread dumps, one after another, as jstack, jcmd and kill -3 print them. */
#pragma once

#include "thread.h"

bool parse_dumps(struct thread *thread, struct reader *in);
