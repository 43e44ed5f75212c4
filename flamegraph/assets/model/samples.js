// Unpacks <pep:times>: each sample's time, thread, stack and weight.

import { decodeText, elementsOf, textOf } from "./embedded.js";

/**
 * @typedef {object} Thread
 * @property {string} key Its name in the URL.
 * @property {string} name
 * @property {string} tid Empty if unknown.
 * @property {number} from Its samples are those from this index,
 * @property {number} to up to but not including this one.
 *
 * @typedef {object} Samples By thread, and within a thread by time. Times are
 *   nanoseconds from the first sample.
 * @property {Float64Array} time Decides which span a sample belongs to.
 * @property {Float64Array} begin Where it is drawn. The samples of a thread
 * @property {Float64Array} end never overlap.
 * @property {Int32Array} stack
 * @property {Float64Array} weight
 * @property {Thread[]} threads
 * @property {number} length Where the last sample ends.
 *
 * @typedef {{ from: number, to: number }} Span With its start, without its end.
 */

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/** A pause of up to this share of the sampling interval is only jitter. */
const JITTER = 0.75;

class BitReader {
	/** @param {string} text Base64, with any spaces and line breaks. */
	constructor(text) {
		this.bytes = new TextEncoder().encode(text);
		this.values = new Int8Array(256).fill(-1);
		for (let i = 0; i < BASE64.length; i++) this.values[BASE64.charCodeAt(i)] = i;
		this.at = 0;
		/** Its last `held` bits are not read yet. */
		this.buffer = 0;
		this.held = 0;
	}

	/**
	 * @param {number} count
	 * @returns {number}
	 */
	bits(count) {
		if (count > 24) return this.bits(count - 24) * 2 ** 24 + this.bits(24);
		while (this.held < count) {
			const value = this.at < this.bytes.length ? this.values[this.bytes[this.at++]] : 0;
			if (value < 0) continue;
			this.buffer = (this.buffer << 6) | value;
			this.held += 6;
		}
		this.held -= count;
		return (this.buffer >> this.held) & ((1 << count) - 1);
	}

	/**
	 * A number in the exponential Golomb code that flamegraph(1) describes.
	 * @param {number} base
	 * @param {number} order Negative if every number equals the base.
	 */
	number(base, order) {
		if (order < 0) return base;
		let ones = 0;
		while (this.bits(1)) ones++;
		const width = ones ? order + ones - 1 : order;
		const value = (ones ? (width < 30 ? 1 << width : 2 ** width) : 0) + this.bits(width);
		if (!base) return value;
		return value % 2 ? base - (value + 1) / 2 : base + value / 2;
	}
}

/**
 * Gives each sample of a thread its stretch of the time axis, as
 * flamegraph/timing.c does for the static picture.
 * @param {Samples} samples
 * @param {Thread} thread
 * @param {number} tick Nanoseconds for each unit of weight, or 0.
 * @param {number} interval The usual time between two samples.
 */
function placeSamples({ time, begin, end, weight }, { from, to }, tick, interval) {
	for (let i = from, next = from; i < to; i++) {
		while (next < to && time[next] === time[i]) next++;
		const duration = tick ? weight[i] * tick : interval;
		const limit = next < to ? time[next] : Infinity;
		begin[i] = i > from && time[i - 1] === time[i] ? end[i - 1] : time[i];
		const slack = i + 1 === next ? JITTER * Math.min(duration, interval) : 0;
		end[i] = begin[i] + duration + slack >= limit ? limit : begin[i] + duration;
	}
}

/**
 * @param {Element} profile
 * @param {number} stackCount
 * @returns {Samples | null}
 */
export function readSamples(profile, stackCount) {
	const [times] = elementsOf(profile, "times");
	if (!times) return null;
	const [count, step, tick, interval] = ["count", "step", "tick", "interval"].map((name) => Number(times.getAttribute(name)));
	const [time, begin, end, weight] = [0, 1, 2, 3].map(() => new Float64Array(count));
	const stack = new Int32Array(count);
	/** @type {Samples} */
	const samples = { time, begin, end, weight, stack, threads: [], length: 0 };
	const reader = new BitReader(textOf(times, "samples"));
	const stackBits = 32 - Math.clz32((stackCount - 1) | 1);
	const keys = new Set();
	let from = 0;

	for (const element of elementsOf(times, "thread")) {
		const text = (/** @type {string} */ name) => element.getAttribute(name) ?? "";
		const [gapBase, gapOrder = -1] = text("gaps").split(" ").map(Number);
		const [weightBase, weightOrder = -1] = text("weights").split(" ").map(Number);
		const to = from + Number(text("count"));
		for (let i = from, steps = Number(text("start")); i < to; i++) {
			stack[i] = reader.bits(stackBits);
			if (i > from) steps += reader.number(gapBase, gapOrder);
			time[i] = steps * step;
			weight[i] = reader.number(weightBase, weightOrder);
		}
		const tid = text("tid");
		// One id has several threads after an exec or a change of name.
		const key = tid && !keys.has(tid) ? tid : `${tid}.${samples.threads.length}`;
		const thread = { key, name: decodeText(text("name")), tid, from, to };
		keys.add(key);
		samples.threads.push(thread);
		placeSamples(samples, thread, tick, interval);
		samples.length = Math.max(samples.length, end[to - 1], time[to - 1] + 1);
		from = to;
	}
	return samples;
}

/**
 * The first index in a range whose value is at least `value`, or its end.
 * @param {Float64Array} sorted
 * @param {number} from
 * @param {number} to
 * @param {number} value
 */
export function firstAtLeast(sorted, from, to, value) {
	while (from < to) {
		const middle = (from + to) >>> 1;
		if (sorted[middle] < value) from = middle + 1;
		else to = middle;
	}
	return from;
}

/**
 * The range of a thread's samples that belong to a span.
 * @param {Samples} samples
 * @param {{ from: number, to: number }} range Of samples, within one thread.
 * @param {Span} span
 */
export function samplesIn({ time }, { from, to }, span) {
	return [firstAtLeast(time, from, to, span.from), firstAtLeast(time, from, to, span.to)];
}
