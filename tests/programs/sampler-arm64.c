/*
 * An arm64 program, with no C library, that samples itself as perf would: at
 * each tick of a timer it writes its 33 registers, a size and that much stack.
 */
#define KEEP __attribute__((noinline))
#define SAMPLES 300

enum {
	WRITE = 64,
	EXIT = 93,
	SETITIMER = 103,
	KILL = 129,
	SIGALTSTACK = 132,
	SIGACTION = 134,
	GETPID = 172
};
enum {
	SIGUSR1 = 10,
	SIGALRM = 14,
	SA_SIGINFO = 4,
	SA_ONSTACK = 0x8000000
};

static volatile unsigned long samples, sink, top, wanted;

static long call(long number, long a, long b, long c)
{
	register long x8 __asm__("x8") = number, x0 __asm__("x0") = a;
	register long x1 __asm__("x1") = b, x2 __asm__("x2") = c,
			 x3 __asm__("x3") = 8;

	__asm__ volatile("svc 0"
			 : "+r"(x0)
			 : "r"(x8), "r"(x1), "r"(x2), "r"(x3)
			 : "memory");
	return x0;
}

static void tick(int signal, void *info, unsigned long *context)
{
	unsigned long *registers = context + 23, size = top - registers[31];
	void *trampoline =
		__builtin_extract_return_addr(__builtin_return_address(0));

	(void)signal;
	(void)info;
	if (!samples++)
		call(WRITE, 1, (long)&trampoline, 8);
	call(WRITE, 1, (long)registers, 33L * 8);
	call(WRITE, 1, (long)&size, 8);
	call(WRITE, 1, (long)registers[31], (long)size);
}

KEEP void leaf(void)
{
	for (int i = 0; i < 300; i++)
		sink++;
}

KEEP void middle(void)
{
	volatile char locals[600];

	locals[0] = 0;
	while (samples < wanted)
		leaf();
	sink += locals[0];
}

KEEP void handler(int signal)
{
	wanted += SAMPLES;
	middle();
	sink += signal;
}

KEEP void interrupted(void)
{
	call(KILL, call(GETPID, 0, 0, 0), SIGUSR1, 0);
}

KEEP void run(unsigned long sp)
{
	static char stack[1 << 16];
	static long other_stack[] = { (long)stack, 0, sizeof stack };
	static long on_tick[] = { (long)tick, SA_SIGINFO | SA_ONSTACK, 0, 0 };
	static long on_signal[] = { (long)handler, 0, 0, 0 };
	static long timer[] = { 0, 200, 0, 200 };

	top = sp;
	call(SIGALTSTACK, (long)other_stack, 0, 0);
	call(SIGACTION, SIGALRM, (long)on_tick, 0);
	call(SIGACTION, SIGUSR1, (long)on_signal, 0);
	call(SETITIMER, 0, (long)timer, 0);
	wanted = SAMPLES;
	middle();
	interrupted();
	call(EXIT, 0, 0, 0);
}

__asm__(".globl _start\n.type _start, %function\n_start:\n.cfi_startproc\n"
	".cfi_undefined x30\nmov x0, sp\nbl run\n.cfi_endproc\n.size _start, "
	"8");
