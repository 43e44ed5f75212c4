#!/usr/bin/env bats
# shellcheck disable=SC2016 # Java's names hold dollars

load ../support/helpers
load ../support/formats

J=$FIXTURES/jstack

# thread NAME STATE FRAME...
thread() {
	printf '"%s" #7 prio=5 tid=0x1 nid=0x2 runnable\n   java.lang.Thread.State: %s\n' "$1" "$2"
	printf '\tat %s(App.java:5)\n' "${@:3}"
	echo
}

# dump DATE: wraps the threads on standard input.
dump() {
	printf '%s\nFull thread dump OpenJDK 64-Bit Server VM:\n\n' "$1"
	cat
	printf 'JNI global refs: 4, weak refs: 0\n\n'
}

@test "only working threads count, and the rest are reported" {
	run -0 --separate-stderr collapse-jstack "$J/three-dumps.txt"
	same "${#lines[@]}" 2
	same "${lines[0]}" 'odd "name": 7;java.lang.Thread.run;Threads$$Lambda.run;Threads.lambda$start$0;Threads$$Lambda.run;Threads.count 3'
	has "${lines[1]}" 'worker;java.lang.Thread.run;'
	same "$(total <<<"$output")" 6
	# shellcheck disable=SC2154 # set by run
	has "$stderr" "left out 72 samples of waiting threads; --idle keeps them"
}

@test "--idle counts each thread once, though a deadlock report repeats two" {
	grep -q 'Java-level deadlock' "$J/jcmd.txt"
	sums "$(grep -c ' nid=' "$J/jcmd.txt")" collapse-jstack --idle "$J/jcmd.txt"
	has "$(cat summed.out)" $'\nVM Thread 1\n'
	has "$(cat summed.out)" $'\ntwo lines;java.lang.Thread.run;'
	has "$(cat summed.out)" $'\nmain;Threads.main;java.lang.Thread.sleep 1\n'
}

@test "a pool's threads add, unless --include-tid; --no-threads drops them" {
	{ thread pool-1-thread-1 RUNNABLE A.f A.run && thread pool-1-thread-2 RUNNABLE A.f A.run; } >in
	gives 'pool-1-thread;A.run;A.f 2' collapse-jstack in
	gives $'pool-1-thread-1;A.run;A.f 1\npool-1-thread-2;A.run;A.f 1' collapse-jstack --include-tid in
	gives 'A.run;A.f 2' collapse-jstack --no-threads in
}

@test "names lose modules, loaders and the addresses of hidden classes" {
	thread t RUNNABLE 'A$$Lambda/0x00007f2a.run' 'A$$Lambda$1/1831932724.get' 'app//a.B.<init>' \
		'java.base@21/java.lang.Thread.run' >in
	gives 't;java.lang.Thread.run;a.B.<init>;A$$Lambda.get;A$$Lambda.run 1' collapse-jstack in
}

@test "a compiler with a task works, and so does a read that cannot block" {
	{
		printf '"C2 CompilerThread0" #7 tid=0x1 waiting on condition\n'
		printf '   java.lang.Thread.State: RUNNABLE\n   Compiling:  12  4  A::f (5 bytes)\n\n'
		thread io RUNNABLE sun.nio.ch.SocketDispatcher.read0 sun.nio.ch.SocketDispatcher.read sun.nio.ch.IOUtil.read
		thread old RUNNABLE java.net.SocketInputStream.socketRead0
	} >in
	run -0 collapse-jstack -q in
	same "$(cut -d ';' -f 1 <<<"$output")" $'C2 CompilerThread0 1\nio'
}

@test "a datagram socket and a channel's socket wait in their reads" {
	{
		thread udp RUNNABLE sun.nio.ch.DatagramChannelImpl.{receive0,receiveIntoNativeBuffer,receive,trustedBlockingReceive}
		thread tcp RUNNABLE sun.nio.ch.SocketDispatcher.{read0,read} sun.nio.ch.SocketChannelImpl.{tryRead,blockingRead}
		thread old RUNNABLE sun.nio.ch.SocketDispatcher.{read0,read} sun.nio.ch.NioSocketImpl.tryRead
		thread busy RUNNABLE sun.nio.ch.DatagramChannelImpl.{receive0,receiveIntoNativeBuffer,receive} A.poll
	} >in
	run -0 collapse-jstack -q in
	same "$(cut -d ';' -f 1 <<<"$output")" busy
}

@test "stacks that the JVM cut at 1,024 frames are reported" {
	thread t RUNNABLE A.f{1..1024} >in
	run -0 --separate-stderr collapse-jstack in
	has "$stderr" '1 sample has 1,024 frames'
	has "$stderr" -XX:MaxJavaStackTraceDepth=0
	thread t RUNNABLE A.f{1..1025} >in
	silent collapse-jstack in
}

@test "a virtual thread's frames stand on its carrier's" {
	printf '%s\n' '"carrier" #30 [12] daemon prio=5 tid=0x1' '   Carrying virtual thread #29' \
		$'\tat C.run(C.java:1)' $'\tat C.loop(C.java:2)' '   Mounted virtual thread #29' \
		$'\tat V.leaf(V.java:1)' $'\tat V.run(V.java:2)' >in
	gives 'carrier;C.loop;C.run;V.run;V.leaf 1' collapse-jstack in
}

@test "a program's own output between dumps is ignored" {
	{
		thread t RUNNABLE A.f | dump '2024-05-17 10:00:00'
		printf '"GET /" 200\njava.io.IOException: no\n\tat B.g(B.java:1)\n'
		thread t RUNNABLE A.f | dump '2024-05-17 10:00:01'
	} >in
	gives 't;A.f 2' collapse-jstack in
}

@test "a line of a log is no thread, and a header outside a dump is" {
	local details
	for details in '500 request_id=7' 'failed for userId=7' 'order #12' 'id=7'; do
		{
			printf '"GET /" %s\n\tat B.g(B.java:1)\n' "$details"
			thread t RUNNABLE A.f | dump '2024-05-17 10:00:00'
			printf '"GET /" %s\n\tat B.g(B.java:1)\n' "$details"
		} >in
		gives 't;A.f 1' collapse-jstack -q in
	done
	for details in 'Id=1 RUNNABLE' 'daemon prio=5 Id=1 RUNNABLE' 'id=1 state=RUNNABLE' 'tid=0x1 nid=0x2 runnable'; do
		printf '"t" %s\n\tat A.f(A.java:1)\n' "$details" >in
		gives 't;A.f 1' collapse-jstack in
	done
}

@test "--from, --to and --time-order go by the dumps' dates" {
	{
		thread t RUNNABLE C.f | dump '2024-02-28 23:59:59'
		thread t RUNNABLE B.f | dump '2024-02-29 00:00:01'
		thread t RUNNABLE A.f | dump '2024-03-01 00:00:00'
	} >in
	warns "left out 2 samples outside" 't;B.f 1' collapse-jstack --from 2 --to 86401 in
	warns "left out 2 samples outside" 't;A.f 1' collapse-jstack --from 86401 in
	same "$(collapse-jstack --time-order in | grep -v '^# ')" $'t;C.f 1\nt;B.f 1\nt;A.f 1'
	thread t RUNNABLE A.f >undated
	refuses "has no date" collapse-jstack --to 1 undated
}

@test "dumps survive being saved in other ways" {
	saved_ways collapse-jstack "$J/jcmd.txt"
}

@test "a dump that is cut short gives what it holds with a warning" {
	thread t RUNNABLE A.f A.main | dump '2024-05-17 10:00:00' >whole
	head -n 7 whole >in
	warns "the last dump is cut short" 't;A.main;A.f 1' collapse-jstack in
	cat in whole >joined
	warns "joined:9: the dump before this one is cut short" 't;A.main;A.f 2' collapse-jstack joined
}

@test "input with no working thread is refused" {
	refuses "is empty" collapse-jstack /dev/null
	refuses "no threads" collapse-jstack <<<"4242: No such process"
	thread t 'WAITING (parking)' A.f >in
	refuses "--idle keeps them" collapse-jstack in
}

@test "JDK 25's unblocker sleeps while it is RUNNABLE" {
	{
		thread VirtualThread-unblocker RUNNABLE java.lang.VirtualThread.takeVirtualThreadListToUnblock
		thread main RUNNABLE App.spin
	} | dump '2026-03-02 10:15:01' >in
	warns 'left out 1 sample' 'main;App.spin 1' collapse-jstack in
}

@test "dumps appended in another encoding are refused, not lost" {
	iconv -f UTF-8 -t UTF-16 "$J/jcmd.txt" >wide
	cat "$J/jcmd.txt" wide >in
	refuses 'UTF-16 was appended here' collapse-jstack in
	cat wide "$J/jcmd.txt" >in
	refuses 'UTF-8 was appended' collapse-jstack in
}
