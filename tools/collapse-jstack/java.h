/* What Java's names say. */
#pragma once

#include "lib/buf.h"

/*
 * Appends a method's name without its module, its class loader or the address
 * of a hidden class, which differs from run to run.
 */
void java_method(struct buf *out, struct span method);
/* "pool-1-thread" for "pool-1-thread-7". */
struct span java_pool(struct span thread);
/*
 * Whether a thread that Java calls RUNNABLE is in fact asleep in the kernel.
 * `caller` is the caller of its leaf's caller, or empty.
 */
bool java_is_waiting(struct span leaf, struct span caller);
