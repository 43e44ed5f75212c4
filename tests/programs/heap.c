/* Leaks 3,000 bytes, holds a megabyte for a moment, and churns through 500. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define OUTLINE __attribute__((noinline))

void *volatile kept;

static inline __attribute__((always_inline)) void *grab(size_t size)
{
	return kept = malloc(size);
}

OUTLINE void leak(void)
{
	for (int i = 0; i < 3; i++)
		grab(1000);
}

OUTLINE void spike(void)
{
	free(grab(1 << 20));
}

OUTLINE void churn(void)
{
	for (int i = 0; i < 5; i++)
		free(grab(100));
}

int main(int argc, char **argv)
{
	leak();
	spike();
	usleep(200000);
	churn();
	return argc > 1 && write(1, "out\n", 4) ? atoi(argv[1]) : 0;
}
