// How much ran in each column of the time line.

/** @import { Samples, Thread } from "./samples.js" */
/** @import { Shape } from "./shape.js" */

/**
 * By stack: 1 if it ends in a node that passes the test. Dropped stacks are 0.
 * @param {Shape} shape
 * @param {(node: number) => unknown} test
 */
export function stacksWhere({ leaf }, test) {
	const marks = new Uint8Array(leaf.length);
	for (let stack = 0; stack < leaf.length; stack++) if (leaf[stack] >= 0 && test(leaf[stack])) marks[stack] = 1;
	return marks;
}

/**
 * The stacks that two sets of marks share.
 * @param {Uint8Array} some
 * @param {Uint8Array} others
 */
export function bothOf(some, others) {
	const marks = some.slice();
	for (let stack = 0; stack < marks.length; stack++) marks[stack] &= others[stack];
	return marks;
}

/**
 * The stacks that run and those that wait. A hidden [waiting] frame still waits.
 * @param {Shape} shape
 */
export function stacksByState({ leaf, profile }) {
	const [running, waiting] = [0, 1].map(() => new Uint8Array(leaf.length));
	for (let stack = 0; stack < leaf.length; stack++)
		if (leaf[stack] >= 0) (profile.waits?.[stack] ? waiting : running)[stack] = 1;
	return { running, waiting };
}

/**
 * The weight in each column. A sample is spread over the time that it covers.
 * @param {Samples} samples
 * @param {Thread[]} threads
 * @param {Uint8Array} marks By stack: whether it counts.
 * @param {number} columns
 */
export function activityOf({ begin, end, stack, weight, length }, threads, marks, columns) {
	const sums = new Float64Array(columns + 1);
	const scale = columns / length;
	for (const { from, to } of threads)
		for (let i = from; i < to; i++) {
			if (!marks[stack[i]]) continue;
			const left = begin[i] * scale;
			const right = end[i] * scale;
			let column = left | 0;
			if (right <= column + 1) {
				sums[column] += weight[i];
				continue;
			}
			for (const density = weight[i] / (right - left); column < right; column++)
				sums[column] += density * (Math.min(right, column + 1) - Math.max(left, column));
		}
	return sums.subarray(0, columns);
}

/**
 * The value that gets the full height: the largest, but for a few spikes.
 * @param {Float64Array} values
 */
export function peakOf(values) {
	const sorted = values.filter(Boolean).sort();
	return sorted[Math.floor(sorted.length * 0.99)] ?? 0;
}
