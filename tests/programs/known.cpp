// As known.c, for names that only the linker's spelling has in full.
namespace geo
{
template <typename T> struct Box {
	__attribute__((always_inline)) T get() const
	{
		__asm__ volatile(".ascii \"<probe>.\"");
		return value;
	}
	T value;
};

__attribute__((noinline)) int area(const Box<int> &box, long scale)
{
	return box.get() * static_cast<int>(scale);
}
} // namespace geo

int main(int argc, char **)
{
	return geo::area({ argc }, argc);
}
