#include "lib/object/libdw/reader.h"

bool walk_start(struct walk *walk, Dwarf_Die *unit)
{
	Dwarf_Off start = dwarf_dieoffset(unit), next;

	*walk = (struct walk){ .entry = *unit };
	if (dwarf_nextcu(dwarf_cu_getdwarf(unit->cu),
			 start - dwarf_cuoffset(unit), &next, NULL, NULL, NULL,
			 NULL) != 0 ||
	    next <= start)
		return false;
	walk->end = (const char *)unit->addr + (next - start);
	return true;
}

/*
 * A zero byte ends each list of children, and libdw stops on it. The parent's
 * next sibling follows. Asking libdw for that would have it pass over all the
 * children again, at every level, unless the compiler wrote DW_AT_sibling.
 */
static bool leave_children(struct walk *walk, char *at)
{
	while (at && at < walk->end && !*at && walk->depth) {
		walk->depth--;
		at++;
	}
	if (!at || at >= walk->end || !walk->depth)
		return false;
	walk->entry = (Dwarf_Die){ .addr = at, .cu = walk->entry.cu };
	return true;
}

bool walk_next(struct walk *walk, bool enter)
{
	Dwarf_Die next = { 0 };
	int result = enter && walk->depth + 1 < MAX_NESTING
			     ? dwarf_child(&walk->entry, &next)
			     : 1;

	if (result == 0)
		walk->depth++;
	else if (result > 0 && walk->depth)
		result = dwarf_siblingof(&walk->entry, &next);
	else if (result > 0)
		return false;
	if (result < 0) {
		walk->damaged = true;
		return false;
	}
	if (result > 0)
		return leave_children(walk, next.addr);
	walk->entry = next;
	return true;
}
