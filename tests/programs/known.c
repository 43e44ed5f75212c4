/*
 * A program whose answer is known, and that never runs. The text "<probe>." is
 * planted in its code, so a test can find the file offset with no tool's help.
 * That place is in inner, line 22, inlined into middle, line 27, inlined into
 * outer, line 39. With -DREBUILT another function lies there. It needs no
 * library, so it links for any system.
 */
#define INLINE static inline __attribute__((always_inline))
#ifdef __ELF__
#define LABEL "probe: "
#else
#define LABEL ""
#endif
#define PROBE __asm__ volatile(LABEL ".ascii \"<probe>.\"")
#define FILL(bytes) __asm__ volatile(".fill " #bytes ", 1, 0")

volatile int sink;

INLINE void inner(int n)
{
	sink = n;
	PROBE;
}

INLINE void middle(int n)
{
	inner(n + 1);
}

__attribute__((noinline)) void before(void)
{
	FILL(64);
}

#ifndef REBUILT
__attribute__((noinline)) static void outer(int n)
{
	sink = 1;
	middle(n * 3);
	sink = 0;
}
#else
#define outer intruder
__attribute__((noinline)) static void intruder(int n)
{
	FILL(256);
	sink = n;
}
#endif

int main(void)
{
	before();
	outer(sink);
	return 0;
}
