/*
 * Runs a line table's program. Its opcodes change an address, a file and a
 * line, and some of them end a row: those hold from that address to the next
 * row's. The rows of one stretch of code are a sequence.
 */
#include "lib/object/dwarf/lines.h"

enum {
	OP_EXTENDED = 0,
	OP_COPY = 1,
	OP_ADVANCE_PC = 2,
	OP_ADVANCE_LINE = 3,
	OP_SET_FILE = 4,
	OP_CONST_ADD_PC = 8,
	OP_FIXED_ADVANCE_PC = 9,
	EXTENDED_END_SEQUENCE = 1,
	EXTENDED_SET_ADDRESS = 2,
};

struct machine {
	const uint64_t *addresses;
	size_t count;
	struct line_place *places;
	uint64_t code_start, address;
	struct line_place place, last; /* now, and in the last row */
	bool in_sequence;
	size_t next; /* the first address that no row has passed */
};

static inline void end_row(struct machine *m)
{
	if (!m->in_sequence) {
		m->in_sequence = true;
		m->next = m->address < m->code_start
				  ? m->count
				  : first_at_or_above(m->addresses, m->count,
						      m->address);
	}
	for (; m->next < m->count && m->addresses[m->next] < m->address;
	     m->next++)
		if (!m->places[m->next].line)
			m->places[m->next] = m->last;
	m->last = m->place;
}

static void start_sequence(struct machine *m)
{
	m->in_sequence = false;
	m->address = 0;
	m->place = (struct line_place){ 1, 1 };
}

static uint64_t take_signed(struct cursor *in)
{
	size_t before = in->rest.len, bits;
	uint64_t value = cursor_varint(in), sign;

	bits = 7 * (before - in->rest.len);
	sign = bits && bits < 64 ? UINT64_C(1) << (bits - 1) : 0;
	return (value ^ sign) - sign;
}

static void run_extended(struct machine *m, struct cursor *in)
{
	struct cursor op = *in;
	uint64_t code;

	op.rest = cursor_bytes(in, cursor_varint(in));
	code = cursor_number(&op, 1);
	if (code == EXTENDED_END_SEQUENCE) {
		end_row(m);
		start_sequence(m);
	} else if (code == EXTENDED_SET_ADDRESS && op.rest.len &&
		   op.rest.len <= 8) {
		m->address = cursor_number(&op, (unsigned)op.rest.len);
	}
}

static void run_standard(struct machine *m, const struct line_table *table,
			 struct cursor *in, unsigned opcode)
{
	switch (opcode) {
	case OP_EXTENDED:
		run_extended(m, in);
		break;
	case OP_COPY:
		end_row(m);
		break;
	case OP_ADVANCE_PC:
		m->address += cursor_varint(in) * table->instruction_size;
		break;
	case OP_ADVANCE_LINE:
		m->place.line += (uint32_t)take_signed(in);
		break;
	case OP_SET_FILE:
		m->place.file = (uint32_t)cursor_varint(in);
		break;
	case OP_CONST_ADD_PC:
		m->address += (uint64_t)((255 - table->opcode_base) /
					 table->line_range) *
			      table->instruction_size;
		break;
	case OP_FIXED_ADVANCE_PC:
		m->address += cursor_number(in, 2);
		break;
	default:
		for (uint64_t left = bytes_little(table->argument_counts,
						  opcode - 1, 1);
		     left; left--)
			cursor_varint(in);
	}
}

bool line_table_find(const struct line_table *table, uint64_t code_start,
		     const uint64_t *addresses, size_t count,
		     struct line_place *places)
{
	struct machine m = { addresses, count, places,
			     .code_start = code_start };
	struct cursor in = table->program;

	start_sequence(&m);
	while (in.rest.len && !in.failed) {
		unsigned opcode = (unsigned char)*in.rest.ptr++;

		in.rest.len--;
		if (opcode < table->opcode_base) {
			run_standard(&m, table, &in, opcode);
			continue;
		}
		/* Each other opcode is a step of the address and of the line.
		 */
		opcode -= table->opcode_base;
		m.address += (uint64_t)(opcode / table->line_range) *
			     table->instruction_size;
		m.place.line +=
			(uint32_t)table->line_base + opcode % table->line_range;
		end_row(&m);
	}
	return !in.failed;
}
