/*
 * From a bare address to frames, by the memory map that ends a gperftools or
 * jemalloc profile and the symbol section that `pprof --raw` puts before one.
 * It borrows the text that it is given.
 */
#pragma once

#include "lib/collapse/mapping.h"

struct addresses {
	struct collapse *c;
	bool symbolized; /* there is a symbol section */
	struct mapping *mappings;
	size_t mapping_count;
	/* Private. */
	size_t mapping_cap, name_count, name_cap;
	struct span *names;
	struct map64 symbols; /* address: index in `names` */
	struct map64 known;   /* address: where its run starts in `runs` */
	struct ids runs;      /* frames, leaf first, then PROFILE_NONE */
};

void addresses_deinit(struct addresses *addresses);

/* Takes a line "0x401136 spin(long)--mix". False for any other. */
bool addresses_add_symbol(struct addresses *addresses, struct span line);
bool addresses_has_symbol(const struct addresses *addresses, uint64_t address);
/* Takes every line of `text` that is like those of /proc/PID/maps. */
void addresses_read_map(struct addresses *addresses, struct span text);
bool addresses_is_map_line(struct span line);
/* The file that is mapped at an address; empty if there is none. */
struct span addresses_path(struct addresses *addresses, uint64_t address);

/* Pushes the frames at an address on a leaf-first stack, as stack_push does. */
bool addresses_push(struct addresses *addresses, struct ids *stack,
		    uint64_t address);
