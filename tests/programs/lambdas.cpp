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

// GCC describes the outer lambda's code inside its type, and the inner one's
// type ahead of the inlined calls.
__attribute__((noinline)) static void nest(int n)
{
	auto called = [](int x) __attribute__((noinline)) {
		auto inner = [](int y) INLINED { sink = y * 5; };
		inner(x);
	};
	called(n);
}

// One lambda that is both inlined and called through a pointer.
__attribute__((noinline)) static void twice(int n)
{
	auto both = [n](int x) INLINED { sink = x / n; };
	auto volatile pointer = &decltype(both)::operator();
	both(sink);
	(both.*pointer)(n);
}
}

int main(int count, char **)
{
	shop::fill(count);
	shop::nest(count);
	shop::twice(count);
}
