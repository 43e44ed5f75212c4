/* The names that runtimes give to the code that they compile. */
#pragma once

#include "lib/base/buf.h"

/*
 * Appends a Java method's name without the serial number and the address that a
 * generated class gets in each run: "Cart$$Lambda$14/0x00007f72.run" becomes
 * "Cart$$Lambda.run", and "LambdaForm$MH/0x0008.invoke" "LambdaForm$MH.invoke".
 */
void name_from_java(struct buf *out, struct span method);
/*
 * Appends the name for a line of Node's or Python's perf map. False, with
 * nothing added, for any other symbol.
 *
 *	JS:*fib /srv/app.js:3:13	fib /srv/app.js:3:13
 *	JS:~ /srv/app.js:1:1		(anonymous) /srv/app.js:1:1
 *	py::Cart.total:/srv/cart.py	Cart.total (/srv/cart.py)
 *
 * `old_too` also takes the kinds of Node 18 and older, such as "LazyCompile:".
 */
bool name_from_script(struct buf *out, struct span symbol, bool old_too);
