// The boxes of a view. A box is an index into typed arrays, so that a million
// siblings cost no objects. Box 0 is the root, and siblings are consecutive.

/** @import { Side } from "./tree.js" */
/** @import { Order } from "./view.js" */

const FIRST_CAPACITY = 4096;

/**
 * @template {Int32Array | Float64Array} T
 * @param {T} array
 * @param {number} length
 * @returns {T}
 */
function grown(array, length) {
	const larger = array instanceof Int32Array ? new Int32Array(length) : new Float64Array(length);
	larger.set(array);
	return /** @type {T} */ (larger);
}

export class Boxes {
	/**
	 * @param {number} frameCount
	 * @param {number} mostItems That the children of one box can have together.
	 */
	constructor(frameCount, mostItems) {
		const ints = (length = FIRST_CAPACITY) => new Int32Array(length);
		const floats = (length = FIRST_CAPACITY) => new Float64Array(length);
		this.count = 0;
		this.frame = ints();
		this.parent = ints();
		this.depth = ints();
		/** Its children are those from `first` up to `end`; `first` is 0 until they are made. */
		this.first = ints();
		this.end = ints();
		/** Its items are those in `items` from `from` up to `to`. */
		this.from = ints();
		this.to = ints();
		/** The weight to its left. */
		this.start = floats();
		this.before = floats();
		this.after = floats();
		this.items = ints();
		this.itemCount = 0;

		/** The children being made: the items gathered, and a group of them for each child. */
		this.pending = {
			count: 0, item: ints(mostItems), groupOf: ints(mostItems),
			groups: 0, frame: ints(mostItems), size: ints(mostItems), before: floats(mostItems), after: floats(mostItems),
			/** By frame: its group, if that group still has this frame. */
			slot: ints(frameCount), order: ints(mostItems),
		};
	}

	/**
	 * @param {number} boxes How many more there will be.
	 * @param {number} items
	 */
	reserve(boxes, items) {
		if (this.itemCount + items > this.items.length) this.items = grown(this.items, 2 * (this.itemCount + items));
		if (this.count + boxes <= this.frame.length) return;
		const length = 2 * (this.count + boxes);
		for (const key of /** @type {const} */ (["frame", "parent", "depth", "first", "end", "from", "to"]))
			this[key] = grown(this[key], length);
		for (const key of /** @type {const} */ (["start", "before", "after"])) this[key] = grown(this[key], length);
	}

	/**
	 * @param {number} frame
	 * @param {number} before
	 * @param {number} after
	 * @param {Int32Array} items
	 */
	addRoot(frame, before, after, items) {
		this.reserve(1, items.length);
		this.items.set(items);
		this.count = 1;
		this.to[0] = this.itemCount = items.length;
		this.frame[0] = frame;
		this.parent[0] = -1;
		this.before[0] = before;
		this.after[0] = after;
	}

	/**
	 * Adds an item to the pending child with its frame, or to a new one.
	 * @param {number} frame
	 * @param {number} item
	 * @param {number} before
	 * @param {number} after
	 * @param {boolean} apart Whether it starts a new child in any case.
	 */
	gather(frame, item, before, after, apart) {
		const { pending } = this;
		let group = pending.slot[frame];
		if (apart || group >= pending.groups || pending.frame[group] !== frame) {
			group = pending.slot[frame] = pending.groups++;
			pending.frame[group] = frame;
			pending.size[group] = pending.before[group] = pending.after[group] = 0;
		}
		pending.size[group]++;
		pending.before[group] += before;
		pending.after[group] += after;
		pending.item[pending.count] = item;
		pending.groupOf[pending.count++] = group;
	}

	/**
	 * The item gathered last, if it has this frame; else -1.
	 * @param {number} frame
	 */
	lastGathered(frame) {
		const { count, item, frame: frames, groups } = this.pending;
		return count && frames[groups - 1] === frame ? item[count - 1] : -1;
	}

	/**
	 * Puts the pending groups in their order from left to right.
	 * @param {Order} order
	 * @param {Side} side
	 */
	sortGroups(order, side) {
		const { pending } = this;
		const { groups, frame, slot, order: sorted } = pending;
		const weight = side === "after" ? pending.after : pending.before;
		let inOrder = order !== "width" || groups < 2;
		for (let group = 0; group < groups; group++) {
			sorted[group] = group;
			if (group && frame[group] < frame[group - 1]) inOrder = false;
		}
		if (inOrder || order === "time") return;
		// Frames are numbered by name, and numbers sort far faster with no comparator.
		const byName = frame.slice(0, groups).sort();
		for (let i = 0; i < groups; i++) sorted[i] = slot[byName[i]];
		if (order === "width") sorted.subarray(0, groups).sort((a, b) => weight[b] - weight[a] || frame[a] - frame[b]);
	}

	/**
	 * Makes the pending groups the children of a box, and returns the first.
	 * @param {number} box
	 * @param {Order} order
	 * @param {Side} side
	 * @param {boolean} share Whether their items are some of the box's own, which
	 *   are then only rearranged.
	 */
	finish(box, order, side, share) {
		const { pending } = this;
		const { count, groups, size } = pending;
		this.reserve(groups, share ? 0 : count);
		this.sortGroups(order, side);
		let at = share ? this.to[box] - count : this.itemCount;
		if (!share) this.itemCount += count;
		else if (at > this.from[box]) this.keepRest(box);

		const first = (this.first[box] = this.count);
		this.end[box] = this.count += groups;
		for (let i = 0, start = this.start[box]; i < groups; i++) {
			const group = pending.order[i];
			const child = first + i;
			this.frame[child] = pending.frame[group];
			this.parent[child] = box;
			this.depth[child] = this.depth[box] + 1;
			this.before[child] = pending.before[group];
			this.after[child] = pending.after[group];
			this.start[child] = start;
			start += side === "after" ? pending.after[group] : pending.before[group];
			this.from[child] = at;
			this.to[child] = at += size[group];
			// From here on, `size` is where the group's next item goes.
			size[group] = this.from[child];
		}
		for (let i = 0; i < count; i++) this.items[size[pending.groupOf[i]]++] = pending.item[i];
		pending.count = pending.groups = 0;
		return first;
	}

	/**
	 * Moves the items that go to no child to the front of a box's own.
	 * @param {number} box
	 */
	keepRest(box) {
		const { items, pending: { item, count } } = this;
		for (let at = this.from[box], kept = at, next = 0; at < this.to[box]; at++) {
			if (next < count && items[at] === item[next]) next++;
			else items[kept++] = items[at];
		}
	}

	/** @param {number} box */
	itemsOf(box) {
		return this.items.subarray(this.from[box], this.to[box]);
	}

	/**
	 * The boxes from the root to a box.
	 * @param {number} box
	 */
	pathTo(box) {
		const path = [];
		for (let at = box; at >= 0; at = this.parent[at]) path.push(at);
		return path.reverse();
	}

	/**
	 * Whether a box is another one or stands on top of it.
	 * @param {number} box
	 * @param {number} base
	 */
	isWithin(box, base) {
		let at = box;
		while (this.depth[at] > this.depth[base]) at = this.parent[at];
		return at === base;
	}
}
