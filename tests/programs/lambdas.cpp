// Lambdas that are local to their file, and inlined. It never runs.
#define INLINED __attribute__((always_inline))

volatile int sink;

namespace shop {
namespace {
struct Cart {
	INLINED void add(int n) { sink = n + 1; }
};
}

__attribute__((noinline)) static void fill(int n)
{
	auto first = [](int x) INLINED { sink = x * 3; };
	auto second = [](int x) INLINED {
		auto nested = [](int y) INLINED { sink = y ^ 77; };
		nested(x);
	};
	first(n);
	second(n);
	Cart().add(n);
}
}

int main(int count, char **)
{
	shop::fill(count);
}
