// Which samples count: a span of time, some threads, and a span to compare with.

import { samplesIn } from "./samples.js";
import { once } from "./tree.js";

/** @import { Profile } from "./data.js" */
/** @import { Samples, Span, Thread } from "./samples.js" */
/** @import { Weights } from "./tree.js" */

const SECOND = 1e9;

/**
 * @param {string} text "1.5-2", in seconds.
 * @returns {Span | null}
 */
export function parseSpan(text) {
	const match = /^(\d+\.?\d*)-(\d+\.?\d*)$/.exec(text);
	const [from, to] = [match?.[1], match?.[2]].map((seconds) => Math.round(Number(seconds) * SECOND));
	return from < to && to < Infinity ? { from, to } : null;
}

/**
 * The text of the nearest span that lies within the recording; empty for all of it.
 * @param {Span} span
 * @param {number} length Of the recording.
 */
export function spanText({ from, to }, length) {
	const width = Math.max(Math.round(to - from), 1);
	const start = Math.max(Math.min(Math.round(from), Math.ceil(length) - width), 0);
	if (width >= length) return "";
	return [start, start + width].map((time) => (time / SECOND).toFixed(9).replace(/\.?0+$/, "")).join("-");
}

/**
 * Rounds the ends to as few digits as tell spans of this width apart.
 * @param {Span} span
 */
export function roundSpan({ from, to }) {
	const step = 10 ** Math.floor(Math.log10(Math.max((to - from) / 200, 1)));
	return { from: Math.round(from / step) * step, to: Math.round(to / step) * step };
}

export class Selection {
	/**
	 * @param {Profile} profile
	 * @param {string} span As in the URL, like the next two.
	 * @param {string} threads
	 * @param {string} versus
	 */
	constructor(profile, span, threads, versus) {
		const all = profile.samples?.threads ?? [];
		const length = profile.samples?.length ?? 0;
		const keys = new Set(threads.split(","));
		const picked = all.filter(({ key }) => keys.has(key));
		const clip = (/** @type {Span | null} */ found) =>
			(found && found.from < length ? { from: found.from, to: Math.min(found.to, length) } : null);
		const chosen = clip(parseSpan(span));

		this.profile = profile;
		this.hasSpan = chosen !== null;
		this.hasThreads = picked.length > 0;
		/** @type {Span} */
		this.span = chosen ?? { from: 0, to: length };
		/** @type {Thread[]} */
		this.threads = picked.length ? picked : all;
		const rest = [{ from: 0, to: this.span.from }, { from: this.span.to, to: length }];
		/** The spans that count as "before". */
		this.baseline = (versus === "rest" ? rest : [clip(parseSpan(versus))])
			.flatMap((part) => (chosen && part && part.to > part.from ? [part] : []));
		this.compares = this.baseline.length > 0 && versus !== span;
		/** Brings the baseline to the length of the span. */
		this.scale = this.compares
			? (this.span.to - this.span.from) / this.baseline.reduce((sum, { from, to }) => sum + to - from, 0)
			: 1;
		/** @type {() => Weights} By stack. */
		this.weights = once(() => {
			const { samples, stacks } = profile;
			if (!samples || !(this.hasSpan || this.hasThreads)) return stacks;
			return {
				before: this.compares ? this.weigh(samples, this.baseline, this.scale) : stacks.before,
				after: this.weigh(samples, [this.span], 1),
			};
		});
	}

	/**
	 * @param {Samples} samples
	 * @param {Span[]} spans
	 * @param {number} scale
	 */
	weigh(samples, spans, scale) {
		const { stack, weight } = samples;
		const sums = new Float64Array(this.profile.stacks.leaf.length);
		for (const thread of this.threads)
			for (const span of spans) {
				const [from, to] = samplesIn(samples, thread, span);
				for (let i = from; i < to; i++) sums[stack[i]] += weight[i] * scale;
			}
		return sums;
	}
}
