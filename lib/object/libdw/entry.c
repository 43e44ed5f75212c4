/* References from one entry to another. */
#include "lib/object/libdw/reader.h"

#define MAX_REFERENCES 16

bool entry_follow(Dwarf_Die *entry)
{
	Dwarf_Attribute link;
	Dwarf_Die next;

	if (!dwarf_attr(entry, DW_AT_abstract_origin, &link) &&
	    !dwarf_attr(entry, DW_AT_specification, &link))
		return false;
	/* libdw seeks DWARF 5's form in the wrong file. GNU's is the same. */
	if (link.form == DW_FORM_ref_sup4 || link.form == DW_FORM_ref_sup8)
		link.form = DW_FORM_GNU_ref_alt;
	if (!dwarf_formref_die(&link, &next))
		return false;
	*entry = next;
	return true;
}

Dwarf_Die entry_declaration(Dwarf_Die entry)
{
	for (int i = 0; i < MAX_REFERENCES && entry_follow(&entry); i++)
		;
	return entry;
}

const char *entry_string(Dwarf_Die entry, unsigned name)
{
	Dwarf_Attribute attribute;

	for (int i = 0; !dwarf_attr(&entry, name, &attribute); i++)
		if (i == MAX_REFERENCES || !entry_follow(&entry))
			return NULL;
	return dwarf_formstring(&attribute);
}
