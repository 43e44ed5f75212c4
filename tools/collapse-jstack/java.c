#include "java.h"

#include "lib/base/mem.h"
#include "lib/names/jit.h"

/* "app//App.run", "java.base@17/java.lang.Thread.run", "A$$Lambda/0x7f2a.run"
 */
void java_method(struct buf *out, struct span method)
{
	size_t slash = span_find_last(method, '/');
	struct span tail = SPAN("");

	if (slash != SPAN_NONE && slash + 1 < method.len &&
	    char_is_digit(method.ptr[slash + 1])) {
		tail = span_from(method, slash);
		tail = span_from(tail, span_find_char(tail, '.'));
		method.len = slash;
		slash = span_find_last(method, '/');
	}
	name_from_java(out, slash == SPAN_NONE ? method
					       : span_from(method, slash + 1));
	buf_add(out, tail);
}

bool java_is_waiting(struct span leaf)
{
	static const char *const endings[] = {
		/* Selectors, the JDK's and Netty's. */
		".epollWait",
		".epollWait0",
		"EPoll.wait",
		"KQueue.poll",
		"KQueue.keventPoll",
		"KQueueArrayWrapper.kevent0",
		"Native.keventWait",
		"SubSelector.poll0",
		"PollArrayWrapper.poll0",
		"PollSelectorImpl.poll",
		"Iocp.getQueuedCompletionStatus",
		/* Blocking sockets. */
		"sun.nio.ch.Net.poll",
		"sun.nio.ch.Net.accept",
		"SocketImpl.socketAccept",
		"SocketImpl.accept0",
		"SocketImpl.waitForNewConnection",
		"SocketImpl.receive0",
		"SocketChannelImpl.accept0",
		"UnixDomainSockets.accept0",
		"SocketInputStream.socketRead0",
		/* The runtime's own waits. */
		"Reference.waitForReferencePendingList",
		".waitForProcessExit",
		".waitForProcessExit0",
		"LinuxWatchService.poll",
		"java.lang.Object.wait",
		"java.lang.Object.wait0",
		"Unsafe.park",
		"VirtualThread.takeVirtualThreadListToUnblock",
		/* For the dumps that give no state. */
		"java.lang.Thread.sleep0",
		"java.lang.Thread.sleepNanos0",
		"java.lang.VirtualThread.park",
		"java.lang.VirtualThread.parkNanos",
		"java.lang.VirtualThread.tryYield",
		"java.lang.VirtualThread.yieldContinuation",
		"jdk.internal.vm.Continuation.yield",
		"jdk.internal.vm.Continuation.yield0",
	};

	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (span_ends(leaf, endings[i]))
			return true;
	return false;
}

bool java_is_read(struct span leaf)
{
	return span_is(leaf, "sun.nio.ch.SocketDispatcher.read0") ||
	       span_is(leaf, "sun.nio.ch.DatagramChannelImpl.receive0");
}

/* These serve java.net's sockets. A channel's own read seldom blocks. */
bool java_read_blocks(struct span caller)
{
	return span_is(caller, "sun.nio.ch.NioSocketImpl.tryRead") ||
	       span_is(caller, "sun.nio.ch.SocketChannelImpl.blockingRead") ||
	       span_is(caller,
		       "sun.nio.ch.DatagramChannelImpl.blockingReceive") ||
	       span_is(caller,
		       "sun.nio.ch.DatagramChannelImpl.trustedBlockingReceive");
}
