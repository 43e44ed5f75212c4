// Two threads that wait at known stacks, for debuggers and heap profilers.
// With an argument it allocates, computes and exits instead.
#include <cstdlib>
#include <functional>
#include <pthread.h>
#include <unistd.h>

static void *volatile kept;
static volatile long sum;

namespace shop
{
template <class T> struct Queue {
	void operator()(const char *, std::function<void()> wait)
	{
		wait();
	}
};
} // namespace shop

namespace
{
void *pack(void *)
{
	pthread_setname_np(pthread_self(), "packer");
	shop::Queue<int>()("a (b) at c", [] { pause(); });
	return nullptr;
}
} // namespace

static void count(int times)
{
	for (int i = 0; i < times; i++)
		sum = sum + i;
}

static void hold(size_t bytes)
{
	kept = malloc(bytes);
}

static void parse()
{
	count(30000);
	hold(3 << 20);
}

static void emit()
{
	count(10000);
	hold(1 << 20);
}

static void stop(int)
{
	abort();
}

int main(int argc, char **)
{
	pthread_t thread;

	if (argc > 1) {
		parse();
		emit();
		return 0;
	}
	pthread_create(&thread, nullptr, pack, nullptr);
	usleep(200000);
	stop(0);
}
