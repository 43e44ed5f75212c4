// Counts and shares as text, worded as flamegraph/svg/numbers.c and lib/base/units.c
// word them for the static boxes.

/** @import { Model } from "./model.js" */
/** @import { Span, Thread } from "./samples.js" */
/** @import { View } from "./view.js" */

const TIME_UNITS = ["nanoseconds", "microseconds", "milliseconds", "seconds"];
const TIME_SYMBOLS = ["ns", "\u00b5s", "ms", "s"];
const SIZE_SYMBOLS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const MOST_DECIMALS = 9;

/**
 * @param {number} steps A whole number of steps of ten to the power -decimals.
 * @param {number} decimals
 */
function grouped(steps, decimals) {
	const digits = steps.toFixed(0).padStart(decimals + 1, "0");
	const point = digits.length - decimals;
	const fraction = digits.slice(point).replace(/0+$/, "");
	return digits.slice(0, point).replace(/\B(?=(\d{3})+$)/g, ",") + (fraction && `.${fraction}`);
}

/**
 * Three significant digits, in the unit that suits them.
 * @param {number} value
 * @param {number} step Each symbol is this many times the last.
 * @param {string[]} symbols
 * @param {number} at The symbol that the value counts.
 */
function scaled(value, step, symbols, at) {
	for (; value > 0 && value < 1 && at > 0; at--) value *= step;
	for (; value >= step - 0.5 && at + 1 < symbols.length; at++) value /= step;
	const decimals = Number(value < 100) + Number(value < 10);
	return `${grouped(Math.round(value * 10 ** decimals), decimals)} ${symbols[at]}`;
}

/**
 * "1,234 samples" or "1.24 s", after --factor and --countname.
 * @param {Model} model
 * @param {number} weight
 */
export function formatCount({ profile, settings: { factor, countName, unit } }, weight) {
	let { decimals } = profile;
	let steps = weight * factor;
	if (factor !== 1) for (; steps < 1e6 && decimals < MOST_DECIMALS; decimals++) steps *= 10;
	steps = Math.round(steps);

	const value = steps / 10 ** decimals;
	if (countName !== null) return grouped(steps, decimals) + (countName && ` ${countName}`);
	if (TIME_UNITS.includes(unit)) return scaled(value, 1000, TIME_SYMBOLS, TIME_UNITS.indexOf(unit));
	if (unit === "bytes") return scaled(value, 1024, SIZE_SYMBOLS, 0);
	return `${grouped(steps, decimals)} ${unit === "samples" && value === 1 ? "sample" : unit}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function formatPercent(part, whole) {
	return `${(whole ? Math.round((part * 10000) / whole) / 100 : 0).toFixed(2)}%`;
}

/**
 * What shares are of, as in "53.30% of span".
 * @param {Model} model
 */
export function wholeName({ selection }) {
	return selection.hasSpan ? "span" : selection.hasThreads ? "threads" : "all";
}

/**
 * "1.24 s"
 * @param {number} nanoseconds
 */
export function formatDuration(nanoseconds) {
	return scaled(nanoseconds, 1000, TIME_SYMBOLS, 0);
}

/**
 * A moment in seconds, "12.5 s", with the digits that `precision` needs.
 * @param {number} nanoseconds
 * @param {number} precision
 */
export function formatMoment(nanoseconds, precision) {
	const decimals = Math.min(Math.max(Math.ceil(9 - Math.log10(precision) - 1e-9), 0), 9);
	return `${grouped(Math.round(nanoseconds / 10 ** (9 - decimals)), decimals)} s`;
}

/**
 * "1.2 to 1.45 s"
 * @param {Span} span
 */
export function formatSpan({ from, to }) {
	const precision = (to - from) / 100;
	return `${formatMoment(from, precision).slice(0, -2)} to ${formatMoment(to, precision)}`;
}

/**
 * "worker 4242"
 * @param {Thread} thread
 */
export function formatThread({ name, tid }) {
	return `${name} ${tid}`.trim() || "All threads";
}

/**
 * A change with its sign: as a count, as a share of what the frame was before,
 * or as a share of the whole graph.
 * @param {Model} model
 * @param {{ before: number, after: number }} counts
 * @param {"count" | "own" | "whole"} form
 */
export function formatChange(model, { before, after }, form) {
	const sign = after > before ? "+" : after < before ? "-" : "";
	const size = Math.abs(after - before);
	if (form === "count") return sign + formatCount(model, size);
	if (form === "whole") return `${sign}${formatPercent(size, model.whole)} of ${wholeName(model)}`;
	return !size ? "no change" : before ? sign + formatPercent(size, before) : "new";
}

/**
 * "work (533 samples, 53.30%)"
 * @param {Model} model
 * @param {View} view
 * @param {number} box
 */
export function tooltipOf(model, view, box) {
	const { profile, settings, whole } = model;
	const custom = settings.attributes.get(view.frame[box])?.title;
	if (custom) return custom;
	const { id, label } = profile.frames[view.frame[box]];
	const weight = view.weight(box);
	let text = `${formatCount(model, weight)}, ${id ? formatPercent(weight, whole) : "100%"}`;
	if (model.differential) {
		const counts = model.counts(view, box);
		const what = model.colorBy === "self-change" ? "self before" : "before";
		text += `; ${formatChange(model, counts, "own")}`;
		if (counts.before !== counts.after) text += `, ${formatChange(model, counts, "whole")}`;
		text += `; ${what} ${formatCount(model, counts.before)}, after ${formatCount(model, counts.after)}`;
	}
	return `${label} (${text})`;
}
