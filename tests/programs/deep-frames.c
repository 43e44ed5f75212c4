/*
 * Stacks that only frame pointers can walk: two thirds of the deep work is
 * under `first`, on paths that seldom repeat. With an argument, it works in a
 * signal handler that has a stack of its own.
 */
#define _GNU_SOURCE
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#define KEEP __attribute__((noinline))
#define RETURN() __asm__ volatile("" ::: "memory")

static volatile unsigned sink;
static void (*volatile levels[3])(int depth);

KEEP void leaf(void)
{
	for (int i = 0; i < 20000; i++)
		sink++;
}

static unsigned pick(void)
{
	static unsigned state = 1;

	state = state * 1664525 + 1013904223;
	return (state >> 16) % 3;
}

#define LEVEL(name, mark)                                                      \
	KEEP void name(int depth)                                              \
	{                                                                      \
		char bytes[4000] = { mark };                                   \
                                                                               \
		__asm__ volatile("" : : "r"(bytes) : "memory");                \
		if (depth > 1)                                                 \
			levels[pick()](depth - 1);                             \
		else                                                           \
			leaf();                                                \
		RETURN();                                                      \
	}

LEVEL(a, 1)
LEVEL(b, 2)
LEVEL(c, 3)

KEEP void first(void)
{
	a(30);
	RETURN();
}

KEEP void second(void)
{
	b(30);
	RETURN();
}

KEEP void shallow(void)
{
	c(3);
	RETURN();
}

KEEP void work(int signal)
{
	(void)signal;
	while (clock() < CLOCKS_PER_SEC)
		for (int i = 0; i < 500; i++) {
			if (pick())
				first();
			else
				second();
			if (pick() == 1)
				shallow();
		}
}

KEEP void interrupted(void)
{
	raise(SIGUSR1);
	RETURN();
}

int main(int argc, char **argv)
{
	stack_t stack = { .ss_sp = malloc(1 << 18), .ss_size = 1 << 18 };
	struct sigaction action = { .sa_handler = work,
				    .sa_flags = SA_ONSTACK };

	(void)argv;
	levels[0] = a;
	levels[1] = b;
	levels[2] = c;
	sigaltstack(&stack, NULL);
	sigaction(SIGUSR1, &action, NULL);
	if (argc > 1)
		interrupted();
	else
		work(0);
	free(stack.ss_sp);
	return 0;
}
