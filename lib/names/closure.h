/*
 * Lambdas and closures. Compilers number them within the function that holds
 * them, so adding one renames those after it.
 */
#pragma once

#include "lib/base/buf.h"

/* The spans are parts of the name. */
struct closure {
	struct span holder; /* the function, or for Pepper the file */
	struct span digits; /* of the number; may be empty, which is 0 */
	uint64_t number;
};

/*
 * Finds the first closure whose number starts at offset `from` or later. It may
 * be the function itself or one of its template arguments. The forms:
 *
 *	f(int)::{lambda(char)#2}  f::$_1  f()::'lambda0'()  f::<lambda_1>   C++
 *	m::f::{closure#1}  m::f::{async_block#0}                            Rust
 *	main.f.func2  main.f.gowrap1                                        Go
 *	Cart.lambda$total$1                                                 Java
 *	closure #0 in main  closure at main.pep:14 Pepper
 */
bool name_find_closure(struct span name, size_t from, struct closure *found);
/* Appends the name without its closures' numbers: siblings become equal. */
void name_unnumbered(struct buf *out, struct span name);
/*
 * Appends a name of Rust's older scheme with each "{{closure}}" spelled as in
 * `source`, its name in the debug info: "{closure#1}" or "{async_fn#0}".
 * `source` may be only the last part. False if nothing changed.
 */
bool name_number_closures(struct buf *out, struct span name,
			  struct span source);
