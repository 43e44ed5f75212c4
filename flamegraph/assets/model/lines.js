// A function's source lines with their weights, for the source pane.

import { addUp } from "./tree.js";

/** @import { Profile } from "./data.js" */
/** @import { Place } from "./places.js" */

/**
 * @typedef {{ line: number, self: number, total: number }} Line
 * @typedef {{ file: string, lines: Map<number, Line>, weight: number }} Listing
 */

/**
 * Where a frame's code is: one place for each module and file, heaviest first.
 * @param {Profile} profile
 * @returns {Map<number, Place[]>}
 */
export function placesByFrame({ places }) {
	/** @type {Map<number, Place[]>} */
	const found = new Map();
	for (const place of places) {
		const list = found.get(place.frame) ?? [];
		if ((place.module || place.file) && !list.some(({ module, file }) => module === place.module && file === place.file))
			found.set(place.frame, [...list, place]);
	}
	return found;
}

/**
 * The self and total weight of each node of the file.
 * @param {Profile} profile
 * @param {Float64Array} weights By stack.
 * @param {Uint8Array} marks By stack: whether it counts.
 */
export function weighNodes({ stacks: { parent, leaf } }, weights, marks) {
	const self = new Float64Array(parent.length);
	for (let stack = 0; stack < leaf.length; stack++) if (marks[stack]) self[leaf[stack]] += weights[stack];
	return { self, total: addUp(parent, self.slice()) };
}

/**
 * The function with source that has the most weight not passed on to another
 * one with source, or -1. A library's counts only where there is no other.
 * @param {Profile} profile
 * @param {ReturnType<typeof weighNodes>} weights
 */
export function hottestWithSource({ stacks: { parent, place, frame }, places, sources, fn }, { self }) {
	if (!place) return -1;
	const shown = places.map(({ file, line }) => sources.get(file)?.has(line));
	const own = shown.map((has, i) => has && !places[i].library);
	const hasText = own.includes(true) ? own : shown;
	const owner = new Int32Array(parent.length).fill(-1);
	const sums = new Float64Array(fn.length);
	let best = -1;
	for (let node = 1; node < parent.length; node++) {
		const name = (owner[node] = hasText[place[node]] ? fn[frame[node]] : owner[parent[node]]);
		if (name >= 0 && (sums[name] += self[node]) > (sums[best] ?? 0)) best = name;
	}
	return best;
}

/**
 * A function's lines in each of its files, the heaviest file first. A line
 * counts once in a stack that passes it several times.
 * @param {Profile} profile
 * @param {ReturnType<typeof weighNodes>} weights
 * @param {number} name The function.
 * @returns {Listing[]}
 */
export function listingsOf({ stacks: { parent, place, frame }, places, fn }, { self, total }, name) {
	/** @type {Map<string, Listing>} */
	const listings = new Map();
	/** @type {{ node: number, line: Line }[]} The function's calls on the current stack. */
	const callers = [];
	/** @type {Map<Line, number>} How often each line is among them. */
	const active = new Map();
	for (let node = 1; place && node < parent.length; node++) {
		// In preorder, a node's parent is the last node of the stack that is still open.
		for (let last; (last = callers.at(-1)) && last.node > parent[node]; callers.pop())
			active.set(last.line, (active.get(last.line) ?? 0) - 1);
		if (fn[frame[node]] !== name) continue;
		const { file, line: number } = places[place[node]];
		const listing = listings.get(file) ?? { file, lines: new Map(), weight: 0 };
		const line = listing.lines.get(number) ?? { line: number, self: 0, total: 0 };
		listings.set(file, listing);
		listing.lines.set(number, line);
		line.self += self[node];
		if (!active.get(line)) {
			line.total += total[node];
			listing.weight += total[node];
		}
		active.set(line, (active.get(line) ?? 0) + 1);
		callers.push({ node, line });
	}
	return [...listings.values()].sort((a, b) => b.weight - a.weight);
}
