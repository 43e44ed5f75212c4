/* Names of Java methods and threads, and which methods mean waiting. */
#pragma once

#include "lib/base/buf.h"

/*
 * Appends a method's name without its module, its class loader or the number
 * and address of a generated class, which differ from run to run.
 */
void java_method(struct buf *out, struct span method);
/* Whether a RUNNABLE thread with this leaf is in fact asleep in the kernel. */
bool java_is_waiting(struct span leaf);
/* True for a socket read, which blocks or not depending on its callers. */
bool java_is_read(struct span leaf);
/* True for a caller, within JAVA_READ_DEPTH frames, that makes it block. */
bool java_read_blocks(struct span caller);
#define JAVA_READ_DEPTH 4
