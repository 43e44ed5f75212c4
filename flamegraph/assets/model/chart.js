// The time order view: each thread's stacks from left to right, as they ran.
// It looks at one sample for each column of pixels, however many there are.

import { firstAtLeast, samplesIn } from "./samples.js";

/** @import { Samples, Span, Thread } from "./samples.js" */
/** @import { Search } from "./search.js" */
/** @import { Shape } from "./shape.js" */

/**
 * @typedef {object} Call Consecutive samples of a thread that pass through a node.
 * @property {Thread} thread
 * @property {number} node
 * @property {number} from Indexes of samples.
 * @property {number} to
 */

export class Chart {
	/**
	 * @param {Shape} shape
	 * @param {Samples} samples
	 */
	constructor(shape, samples) {
		const { stack, weight } = samples;
		this.shape = shape;
		this.samples = samples;
		/** By sample: its node, or -1 if it is dropped. */
		const node = (this.node = new Int32Array(stack.length));
		/** By sample: the weight of all earlier ones. */
		const sums = (this.sums = new Float64Array(stack.length + 1));
		/** @type {Map<Thread, number>} The depth of each one's deepest stack. */
		this.depths = new Map();
		for (const thread of samples.threads) {
			let deepest = 0;
			for (let i = thread.from; i < thread.to; i++) {
				const leaf = (node[i] = shape.leaf[stack[i]]);
				sums[i + 1] = sums[i] + (leaf < 0 ? 0 : weight[i]);
				if (leaf >= 0 && shape.depth[leaf] > deepest) deepest = shape.depth[leaf];
			}
			this.depths.set(thread, deepest);
		}
	}

	/**
	 * @param {Thread[]} threads
	 * @param {Span} span
	 */
	weightIn(threads, span) {
		return threads.reduce((sum, thread) => {
			const [from, to] = samplesIn(this.samples, thread, span);
			return sum + this.sums[to] - this.sums[from];
		}, 0);
	}

	/**
	 * The calls of a thread that a span shows.
	 * @param {Thread} thread
	 * @param {Span} span
	 * @param {object} detail
	 * @param {number} detail.column The time that the narrowest box stands for.
	 * @param {number} detail.pause A call goes on through any pause shorter than this.
	 * @param {number} detail.rows The depth to go to.
	 * @returns {{ calls: Call[], runs: Span[], waits: Span[] }} With the stretches
	 *   of running and of waiting.
	 */
	callsIn(thread, span, { column, pause, rows }) {
		const { begin, end, stack } = this.samples;
		const { parent, depth, profile } = this.shape;
		/** @type {Call[]} */
		const calls = [];
		/** @type {Span[][]} */
		const [runs, waits] = [[], []];
		/** @type {Call[]} By depth from 1: the calls of the last sample. */
		const open = [];
		let top = 0;
		let i = firstAtLeast(end, thread.from, thread.to, span.from + 0.5);

		for (let next; i < thread.to && begin[i] < span.to; i = next) {
			// Columns start at multiples of their width, so panning picks the same samples.
			const edge = (Math.floor(Math.max(begin[i], span.from) / column) + 1) * column;
			next = end[i] >= edge ? i + 1 : firstAtLeast(begin, i + 1, thread.to, edge);
			// A long sample at the end of a column must not be passed over.
			if (next > i + 1 && end[next - 1] - begin[next - 1] >= column) next--;
			// The sample at the column's edge is picked as often as it is long. The
			// first in the column would mostly be a short one that follows a long one.
			let node = Math.max(this.node[next - 1], 0);
			const stretches = profile.waits?.[stack[next - 1]] ? waits : runs;
			const last = stretches.at(-1);
			if (last && begin[i] - last.to < column / 4) last.to = end[next - 1];
			else if (node) stretches.push({ from: begin[i], to: end[next - 1] });
			while (depth[node] > rows) node = parent[node];
			const reached = depth[node];
			const paused = i > thread.from && begin[i] - end[i - 1] >= pause;
			for (; node > 0 && (paused || depth[node] > top || open[depth[node]].node !== node); node = parent[node])
				calls.push((open[depth[node]] = { thread, node, from: i, to: next }));
			for (let row = depth[node]; row > 0; row--) open[row].to = next;
			top = reached;
		}
		return { calls, runs, waits };
	}

	/**
	 * Whether a sample passes through a node.
	 * @param {number} sample
	 * @param {number} node
	 */
	passes(sample, node) {
		return this.node[sample] >= node && this.node[sample] < node + this.shape.size[node];
	}

	/**
	 * A call that was drawn in columns, with its exact first and last sample.
	 * @param {Call} call
	 * @param {number} pause As for `callsIn`.
	 * @returns {Call}
	 */
	whole({ thread, node, from, to }, pause) {
		const { begin, end } = this.samples;
		while (from < to - 1 && !this.passes(from, node)) from++;
		while (from > thread.from && begin[from] - end[from - 1] < pause && this.passes(from - 1, node)) from--;
		while (to < thread.to && begin[to] - end[to - 1] < pause && this.passes(to, node)) to++;
		return { thread, node, from, to };
	}

	/**
	 * @param {Call} call
	 * @returns {Span}
	 */
	spanOf({ from, to }) {
		return { from: this.samples.begin[from], to: this.samples.end[to - 1] };
	}

	/**
	 * The weight of those samples of a call that belong to a span.
	 * @param {Call} call
	 * @param {Span} span
	 */
	weigh(call, span) {
		const [from, to] = samplesIn(this.samples, call, span);
		const { waits } = this.shape.profile;
		const sums = { total: 0, self: 0, waiting: 0 };
		for (let i = from; i < to; i++) {
			if (!this.passes(i, call.node)) continue;
			const weight = this.samples.weight[i];
			sums.total += weight;
			if (this.node[i] === call.node) sums.self += weight;
			if (waits?.[this.samples.stack[i]]) sums.waiting += weight;
		}
		return sums;
	}

	/**
	 * The outermost matching calls, by thread and time.
	 * @param {Search} search
	 * @param {Thread[]} threads
	 */
	matches({ outermost }, threads) {
		const { begin, end } = this.samples;
		/** @type {Call[]} */
		const calls = [];
		for (const thread of threads)
			for (let i = thread.from; i < thread.to; i++) {
				const node = outermost[Math.max(this.node[i], 0)];
				const last = calls[calls.length - 1];
				if (!node) continue;
				if (last?.node === node && last.thread === thread && last.to === i && end[i - 1] === begin[i]) last.to++;
				else calls.push({ thread, node, from: i, to: i + 1 });
			}
		return calls;
	}
}
