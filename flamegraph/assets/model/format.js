// Counts and shares as text, worded as flamegraph/svg/numbers.c and lib/base/units.c
// word them for the static boxes.

/** @import { Model } from "./model.js" */
/** @import { Box, View } from "./view.js" */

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
 * A change with its sign, as a count or as a share of the whole graph.
 * @param {Model} model
 * @param {number} before
 * @param {number} after
 * @param {"count" | "share"} form
 */
export function formatChange(model, before, after, form) {
	const sign = after > before === model.settings.negate ? "-" : "+";
	const size = Math.abs(after - before);
	return (size ? sign : "") + (form === "count" ? formatCount(model, size) : formatPercent(size, model.whole));
}

/**
 * "work (533 samples, 53.30%)"
 * @param {Model} model
 * @param {View} view
 * @param {Box} box
 */
export function tooltipOf(model, view, box) {
	const { profile, settings, whole } = model;
	const custom = settings.attributes.get(box.frame)?.title;
	if (custom) return custom;
	const { id, label } = profile.frames[box.frame];
	const weight = box[view.side];
	let text = `${formatCount(model, weight)}, ${id ? formatPercent(weight, whole) : "100%"}`;
	if (profile.differential) {
		const { before, after } = model.counts(view, box);
		const what = settings.colorBy === "self-change" ? "self before" : "before";
		text += `; ${formatChange(model, before, after, "share")}; ${what} ${formatCount(model, before)}`;
		text += `, after ${formatCount(model, after)}`;
	}
	return `${label} (${text})`;
}
