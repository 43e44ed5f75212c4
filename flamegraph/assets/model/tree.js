// The weights of a shape's nodes and functions, for the chosen samples. Each sum
// is one pass over typed arrays, made when it is first asked for.

/** @import { Shape } from "./shape.js" */

/**
 * @typedef {"before" | "after"} Side Which count of a differential profile.
 * @typedef {Record<Side, Float64Array>} Weights
 */

/** @type {Side[]} */
export const SIDES = ["before", "after"];

/**
 * @param {Side} side
 * @returns {Side}
 */
export function otherSide(side) {
	return side === "after" ? "before" : "after";
}

/**
 * @template T
 * @param {() => T} make
 * @returns {() => T} Calls `make` the first time only.
 */
export function once(make) {
	/** @type {T | undefined} */
	let result;
	return () => (result ??= make());
}

/**
 * @param {Shape} shape
 * @param {Float64Array} byStack
 */
function selfOf({ leaf, parent }, byStack) {
	const self = new Float64Array(parent.length);
	for (let stack = 0; stack < leaf.length; stack++) if (leaf[stack] >= 0) self[leaf[stack]] += byStack[stack];
	return self;
}

/**
 * Adds each node's weight to all its callers, in place.
 * @param {Int32Array} parent
 * @param {Float64Array} weights
 */
export function addUp(parent, weights) {
	for (let node = parent.length - 1; node > 0; node--) weights[parent[node]] += weights[node];
	return weights;
}

/**
 * @param {Shape} shape
 * @param {Float64Array} byNode
 * @param {boolean} outermostOnly
 */
function byFunction({ frame, outermost, profile: { fn } }, byNode, outermostOnly) {
	const sums = new Float64Array(fn.length);
	for (let node = 0; node < frame.length; node++)
		if (outermost[node] || !outermostOnly) sums[fn[frame[node]]] += byNode[node];
	return sums;
}

/**
 * By stack: the weight of all earlier ones.
 * @param {Shape} shape
 * @param {Float64Array} byStack
 */
function startsOf({ leaf }, byStack) {
	const starts = new Float64Array(leaf.length);
	for (let stack = 1; stack < leaf.length; stack++)
		starts[stack] = starts[stack - 1] + (leaf[stack - 1] < 0 ? 0 : byStack[stack - 1]);
	return starts;
}

export class Tree {
	/**
	 * @param {Shape} shape
	 * @param {Weights} stacks By stack.
	 * @param {boolean} differential Whether there is any weight before.
	 */
	constructor(shape, stacks, differential) {
		/** @type {(length: number, make: (side: Side) => Float64Array) => Weights} */
		const bySide = (length, make) =>
			({ before: differential ? make("before") : new Float64Array(length), after: make("after") });
		const { parent, leaf, profile: { frames, waits } } = shape;
		this.shape = shape;
		this.stacks = stacks;
		/** By node. */
		this.self = bySide(parent.length, (side) => selfOf(shape, stacks[side]));
		this.total = bySide(parent.length, (side) => addUp(parent, this.self[side].slice()));
		this.functions = once(() => ({
			self: bySide(frames.length, (side) => byFunction(shape, this.self[side], false)),
			total: bySide(frames.length, (side) => byFunction(shape, this.total[side], true)),
		}));
		this.stackStarts = once(() => bySide(leaf.length, (side) => startsOf(shape, stacks[side])));
		/** By node: the part of its total that is waiting. */
		this.waiting = once(() => bySide(parent.length, (side) =>
			addUp(parent, selfOf(shape, stacks[side].map((weight, stack) => (waits?.[stack] ? weight : 0))))));
	}
}
