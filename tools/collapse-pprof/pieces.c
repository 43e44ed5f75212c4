#include "pieces.h"

#include "lib/base/hash/hash.h"
#include "lib/profile/stack.h"

#define PIECE_BYTES 32
#define BATCH 8
/* Larger is no faster: this fits the CPU's own cache. */
#define CACHE_SIZE ((size_t)1 << 14)

/* The locations in `bytes` lead from the stack `parent` to `node`. */
struct piece {
	char bytes[PIECE_BYTES];
	uint32_t len, parent, node, frames;
};

/* Takes the last whole varints, of which only the final byte is below 0x80. */
static struct span take_piece(struct span *list)
{
	size_t start = list->len > PIECE_BYTES ? list->len - PIECE_BYTES : 0;
	struct span piece;

	while (start && start + 1 < list->len && list->ptr[start - 1] & 0x80)
		start++;
	piece = span_from(*list, start);
	list->len = start;
	return piece;
}

static bool fill(struct pieces *pieces, struct tables *tables,
		 struct piece *piece, uint32_t parent, struct span bytes)
{
	struct ids *frames = &pieces->frames;

	frames->len = 0;
	if (!tables_push(tables, frames, bytes))
		return false;
	memcpy(piece->bytes, bytes.ptr, bytes.len);
	piece->len = (uint32_t)bytes.len;
	piece->parent = parent;
	piece->frames = (uint32_t)frames->len;
	piece->node = stack_node(&tables->pprof->c->profile, parent, frames, 0,
				 frames->len);
	return true;
}

/* A piece of a stack, and where the cache would hold it. */
struct wanted {
	struct span bytes;
	struct piece *piece;
};

/*
 * A piece's place follows from the bytes up to it, not from its parent, so the
 * CPU can fetch several at once. *hash carries on from batch to batch.
 */
static size_t take_batch(struct pieces *pieces, struct span *list,
			 uint64_t *hash, struct wanted *batch)
{
	size_t count = 0;

	for (; count < BATCH && list->len; count++) {
		batch[count].bytes = take_piece(list);
		*hash = hash_u64(*hash) ^ hash_span(batch[count].bytes);
		batch[count].piece = &pieces->cache[*hash % CACHE_SIZE];
		__builtin_prefetch(batch[count].piece);
		__builtin_prefetch(&batch[count].piece->frames);
	}
	return count;
}

bool pieces_find_node(struct pieces *pieces, struct tables *tables,
		      struct span list, uint32_t *node)
{
	struct wanted batch[BATCH];
	size_t depth = 0, count;
	uint64_t hash = 0;

	if (!pieces->cache)
		pieces->cache = mem_alloc(CACHE_SIZE, sizeof *pieces->cache);
	*node = PROFILE_ROOT;
	while ((count = take_batch(pieces, &list, &hash, batch))) {
		for (struct wanted *w = batch; w < batch + count; w++) {
			struct piece *piece = w->piece;

			if ((piece->parent != *node ||
			     !span_equal(w->bytes,
					 (struct span){ piece->bytes,
							piece->len })) &&
			    !fill(pieces, tables, piece, *node, w->bytes))
				return false;
			*node = piece->node;
			depth += piece->frames;
			if (depth > PROFILE_MAX_DEPTH)
				return stack_too_deep(tables->pprof->in);
		}
	}
	return true;
}

void pieces_deinit(struct pieces *pieces)
{
	free(pieces->cache);
	ids_deinit(&pieces->frames);
}
