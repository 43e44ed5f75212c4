// A workload for bpftrace: user code with C++ names, and system calls.
#include <fcntl.h>
#include <unistd.h>
#define KEEP __attribute__((noinline))
static volatile unsigned long sink;
static char block[1 << 20];
template <class T, int N> struct Box {
	KEEP static void fill(T n, const char *) { for (T i = 0; i < n * N; i++) sink = sink * 3 + i; }
};
struct Sum {
	KEEP Sum operator+(int n) { for (int i = 0; i < n; i++) sink = sink + i; return *this; }
};
KEEP void drain(int fd) { sink = sink + read(fd, block, sizeof block); }
int main() {
	int fd = open("/dev/zero", O_RDONLY);
	for (int i = 0; i < 100000; i++) { Box<long, 2>::fill(20000, ""); Sum() + 20000; drain(fd); }
}
