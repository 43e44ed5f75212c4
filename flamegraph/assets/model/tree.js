// The call tree after the reader's edits, and the sums that every view needs.
// A parent's index is below its children's, so nothing here recurses.

/** @import { Profile, Stacks } from "./data.js" */

/**
 * @typedef {"before" | "after"} Side Which count of a two-count profile.
 * @typedef {Record<Side, Float64Array>} Weights
 * @typedef {{ action: "hide" | "drop", name: string }} Edit
 * @typedef {ReturnType<typeof buildTree>} Tree
 */

/** @type {Side[]} */
export const SIDES = ["before", "after"];

/**
 * @param {number} count
 * @returns {Weights}
 */
function newWeights(count) {
	return { before: new Float64Array(count), after: new Float64Array(count) };
}

/**
 * Siblings that hiding makes equal stay apart here: views merge them.
 * @param {Profile} profile
 * @param {Edit[]} edits
 * @returns {Stacks}
 */
function applyEdits({ frames, ids, stacks }, edits) {
	if (!edits.length) return stacks;
	const actions = new Map(edits.map((edit) => [
		frames[ids.get(edit.name) ?? -1]?.fn,
		edit.action,
	]));
	/** @type {Stacks} */
	const out = { parent: [-1], frame: [stacks.frame[0]], leaf: [], line: [], before: [], after: [] };
	const moved = new Int32Array(stacks.parent.length);
	const actionOf = frames.map(({ fn }) => actions.get(fn));
	for (let node = 1; node < moved.length; node++) {
		const parent = moved[stacks.parent[node]];
		const action = actionOf[stacks.frame[node]];
		if (parent < 0 || action === "drop") {
			moved[node] = -1;
		} else if (action === "hide") {
			moved[node] = parent;
		} else {
			out.frame.push(stacks.frame[node]);
			moved[node] = out.parent.push(parent) - 1;
		}
	}
	stacks.leaf.forEach((leaf, stack) => {
		if (moved[leaf] < 0) return;
		out.leaf.push(moved[leaf]);
		out.line.push(stacks.line[stack]);
		out.before.push(stacks.before[stack]);
		out.after.push(stacks.after[stack]);
	});
	return out;
}

/**
 * By node: its first and its last stack. The last is -1 if all were dropped.
 * @param {Stacks} stacks
 */
function spansOf({ parent, leaf }) {
	const first = new Int32Array(parent.length).fill(leaf.length);
	const last = new Int32Array(parent.length).fill(-1);
	leaf.forEach((node, stack) => {
		first[node] = Math.min(first[node], stack);
		last[node] = stack;
	});
	for (let node = parent.length - 1; node > 0; node--) {
		first[parent[node]] = Math.min(first[parent[node]], first[node]);
		last[parent[node]] = Math.max(last[parent[node]], last[node]);
	}
	return { first, last };
}

/**
 * @param {Profile} profile
 * @param {Edit[]} edits
 */
export function buildTree(profile, edits) {
	const stacks = applyEdits(profile, edits);
	const { parent, frame, leaf } = stacks;
	const count = parent.length;
	const self = newWeights(count);
	const total = newWeights(count);
	/** By stack: the weight of all earlier ones. */
	const stackStart = newWeights(leaf.length);

	for (const side of SIDES.slice(profile.differential ? 0 : 1)) {
		const [own, sum] = [self[side], total[side]];
		let offset = 0;
		leaf.forEach((node, stack) => {
			stackStart[side][stack] = offset;
			own[node] += stacks[side][stack];
			offset += stacks[side][stack];
		});
		sum.set(own);
		for (let node = count - 1; node > 0; node--) sum[parent[node]] += sum[node];
	}

	/** Nodes in the subtree, so that node + size is the next sibling. */
	const size = new Int32Array(count).fill(1);
	/** Frames on the longest path above the node, and on the path below. */
	const height = new Int32Array(count);
	const depth = new Int32Array(count);
	for (let node = count - 1; node > 0; node--) {
		size[parent[node]] += size[node];
		height[parent[node]] = Math.max(height[parent[node]], height[node] + 1);
	}
	for (let node = 1; node < count; node++) depth[node] = depth[parent[node]] + 1;

	const { frames } = profile;
	const functions = { self: newWeights(frames.length), total: newWeights(frames.length) };
	/** Whether no caller is the same function: recursion must count once. */
	const outermost = new Uint8Array(count);
	const coveredUntil = new Int32Array(frames.length);
	for (let node = 0; node < count; node++) {
		const { fn } = frames[frame[node]];
		functions.self.before[fn] += self.before[node];
		functions.self.after[fn] += self.after[node];
		if (node < coveredUntil[fn]) continue;
		coveredUntil[fn] = node + size[node];
		outermost[node] = 1;
		functions.total.before[fn] += total.before[node];
		functions.total.after[fn] += total.after[node];
	}

	return {
		frames, stacks, parent, frame, self, total, stackStart,
		size, height, depth, outermost, functions,
		spans: profile.ordered ? spansOf(stacks) : null,
	};
}
