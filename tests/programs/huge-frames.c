/*
 * Works below frames that are larger than any copy of the stack, main's among
 * them. A function named for a caller runs only under that caller. The argument
 * is how many loops one call takes.
 */
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
/* Keeps the array on the stack until here. */
#define USE(array) __asm__ volatile("" : : "r"(array) : "memory")

static volatile unsigned sink;
static int loops;

static inline __attribute__((always_inline)) void loop(unsigned step)
{
	for (int i = 0; i < loops; i++)
		sink += step;
}

KEEP void main_leaf(void)
{
	loop(1);
}

KEEP void first_leaf(void)
{
	loop(2);
}

KEEP void second_leaf(void)
{
	loop(3);
}

KEEP int third_compare(const void *a, const void *b)
{
	loop(4);
	return *(const int *)a - *(const int *)b;
}

KEEP void huge(int caller)
{
	int numbers[50 << 10];

	numbers[0] = numbers[1] = 0;
	if (caller == 1)
		first_leaf();
	else if (caller == 2)
		second_leaf();
	else
		qsort(numbers, 2, sizeof *numbers, third_compare);
	USE(numbers);
}

KEEP void first(void)
{
	huge(1);
	USE(&sink);
}

KEEP void second(void)
{
	huge(2);
	USE(&sink);
}

KEEP void third(void)
{
	huge(3);
	USE(&sink);
}

int main(int argc, char **argv)
{
	char bytes[200 << 10];

	loops = argc > 1 ? atoi(argv[1]) : 1000;
	while (clock() < CLOCKS_PER_SEC / 2) {
		for (int done = 0; done < 300000; done += loops) {
			main_leaf();
			first();
			second();
			third();
		}
		/* Each switch moves perf's two timers further apart. */
		usleep(1);
	}
	USE(bytes);
	return 0;
}
