// A workload for gperftools. "gperf heap" allocates; otherwise it computes, for
// about six parts in fill, three in descend and one in operator--.
#include <cstdio>
#include <cstdlib>
#include <string>
#ifdef HEAP_SAMPLE
#include <gperftools/malloc_extension.h>
#endif

#define KEEP __attribute__((noinline))

static volatile unsigned long sink;
void *kept[100008];
static int kept_count;

static inline __attribute__((always_inline)) unsigned long mix(unsigned long x)
{
	for (int i = 0; i < 50; i++)
		x = (x ^ (x >> 7)) * 2654435761u + i;
	return x;
}

KEEP void spin(long n)
{
	for (long i = 0; i < n; i++)
		sink = mix(sink + i);
}

struct Countdown {
	long left;

	KEEP Countdown &operator--()
	{
		for (long i = 0; i < 20000; i++)
			sink = sink * 3 + i;
		left--;
		return *this;
	}
};

template <class T, int N> struct Box {
	KEEP static void fill(T n)
	{
		spin(n * N);
		sink = sink + 1;
	}
};

// NOLINTNEXTLINE(misc-no-recursion): the profile should show some
KEEP void descend(int depth)
{
	if (depth)
		descend(depth - 1);
	else
		spin(1500000);
	sink = sink + 1;
}

KEEP void keep_small()
{
	for (int i = 0; i < 100000; i++)
		kept[kept_count++] = malloc(128);
}

KEEP void keep_large()
{
	for (int i = 0; i < 8; i++)
		kept[kept_count++] = malloc(1 << 20);
}

KEEP void churn()
{
	for (int i = 0; i < 5000; i++) {
		void *volatile block = malloc(4096);

		free(block);
	}
}

#ifdef HEAP_SAMPLE
static void save(const char *path, const std::string &text)
{
	FILE *file = fopen(path, "w");

	fputs(text.c_str(), file);
	fclose(file);
}
#endif

int main(int argc, char **)
{
	if (argc > 1) {
		churn();
		keep_small();
		keep_large();
#ifdef HEAP_SAMPLE
		std::string sampled, growth;

		MallocExtension::instance()->GetHeapSample(&sampled);
		MallocExtension::instance()->GetHeapGrowthStacks(&growth);
		save("gperf-sampled.heap", sampled);
		save("gperf-growth.heap", growth);
#endif
		return 0;
	}
	Box<long, 2>::fill(1500000);
	descend(2);
	for (Countdown c{ 4000 }; c.left;)
		--c;
	return 0;
}
