/*
 * Spends its time under the kinds of stack that are hard to unwind. Each
 * argument names one, which gets a tenth of a second of CPU time.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
/* After a call, keeps the compiler from turning it into a jump. */
#define RETURN() __asm__ volatile("" ::: "memory")

static volatile unsigned sink;
static double until;

static double now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int busy(void)
{
	return now(CLOCK_THREAD_CPUTIME_ID) < until;
}

KEEP void leaf(void)
{
	for (int i = 0; i < 50000; i++)
		sink++;
}

KEEP void spin(void)
{
	while (busy())
		leaf();
}

KEEP int compare(const void *a, const void *b)
{
	spin();
	return *(const int *)a - *(const int *)b;
}

KEEP void in_qsort(void)
{
	int numbers[] = { 3, 1, 2 };

	qsort(numbers, 3, sizeof *numbers, compare);
}

KEEP void handler(int signal)
{
	(void)signal;
	spin();
	RETURN();
}

KEEP void in_signal(void)
{
	signal(SIGUSR1, handler);
	raise(SIGUSR1);
	RETURN();
}

KEEP void down(int levels)
{
	if (levels > 1)
		down(levels - 1);
	else
		spin();
	RETURN();
}

KEEP void in_recursion(void)
{
	down(400);
	RETURN();
}

KEEP void in_large(void)
{
	char bytes[24 << 10];

	memset(bytes, 1, sizeof bytes);
	__asm__ volatile("" : : "r"(bytes) : "memory");
	spin();
	RETURN();
}

/* No copy of the stack gets past this frame. */
KEEP void huge(int rounds)
{
	char bytes[200 << 10];

	memset(bytes, 1, sizeof bytes);
	__asm__ volatile("" : : "r"(bytes) : "memory");
	while (rounds--)
		leaf();
	RETURN();
}

KEEP void in_huge(void)
{
	while (busy())
		huge(20);
}

KEEP void in_vdso(void)
{
	while (busy())
		for (int i = 0; i < 5000; i++)
			now(CLOCK_MONOTONIC);
}

KEEP void in_plt(void)
{
	const char *volatile empty = "";

	while (busy())
		for (int i = 0; i < 50000; i++)
			sink += (unsigned)strlen(empty);
}

KEEP void in_kernel(void)
{
	while (busy())
		getppid();
}

KEEP void *in_thread(void *work)
{
	until = 0.1;
	(*(void (**)(void))work)();
	return NULL;
}

static void run_thread(void (*work)(void))
{
	pthread_t thread;

	pthread_create(&thread, NULL, in_thread, &work);
	pthread_join(thread, NULL);
}

KEEP void *nothing(void *arg)
{
	return arg;
}

KEEP void ignore(int signal)
{
	(void)signal;
}

/* Much of this is in the kernel's clone and sigreturn. */
KEEP void in_churn(void)
{
	signal(SIGUSR1, ignore);
	while (busy()) {
		pthread_t thread;

		pthread_create(&thread, NULL, nothing, NULL);
		pthread_join(thread, NULL);
		for (int i = 0; i < 20; i++)
			raise(SIGUSR1);
	}
}

KEEP void in_child(void)
{
	until = 0.1;
	if (!fork()) {
		spin();
		_exit(0);
	}
	wait(NULL);
}

KEEP void coroutine(void)
{
	spin();
	RETURN();
}

static void run_coroutine(void)
{
	static char stack[1 << 16];
	static ucontext_t outer, inner;

	getcontext(&inner);
	inner.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
	inner.uc_link = &outer;
	makecontext(&inner, coroutine, 0);
	swapcontext(&outer, &inner);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} kinds[] = {
		{ "spin", spin },
		{ "qsort", in_qsort },
		{ "signal", in_signal },
		{ "recursion", in_recursion },
		{ "large", in_large },
		{ "huge", in_huge },
		{ "vdso", in_vdso },
		{ "plt", in_plt },
		{ "kernel", in_kernel },
		{ "churn", in_churn },
		{ "fork", in_child },
		{ "coroutine", run_coroutine },
	};
	/* A copy ends at any untouched page, and may not reach the original. */
	volatile char secret[32] = "";
	const char *token = getenv("TOKEN");

	for (size_t i = 0; token && token[i] && i < sizeof secret; i++)
		secret[i] = token[i];
	for (int i = 1; i < argc; i++) {
		int threaded = strncmp(argv[i], "thread-", 7) == 0;

		if (strcmp(argv[i], "exec") == 0)
			execv(argv[i + 1], argv + i + 1);
		until = now(CLOCK_THREAD_CPUTIME_ID) + 0.1;
		for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
			if (strcmp(argv[i] + 7 * threaded, kinds[k].name) != 0)
				continue;
			if (threaded)
				run_thread(kinds[k].run);
			else
				kinds[k].run();
		}
	}
	return 0;
}
