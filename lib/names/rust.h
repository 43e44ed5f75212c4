/*
 * Private to names.c: Rust's legacy mangling, half decoded by perf or sample.
 */
#pragma once

#include "lib/base/buf.h"

/*
 * Appends "<T as core::Drop>::drop" for
 * "_$LT$T$u20$as$u20$core..Drop$GT$::drop::h0123456789abcdef". False, with
 * nothing added, for a name with neither such a hash nor such an escape.
 */
bool name_from_rust(struct buf *out, struct span symbol);
