// Reads <pep:viewer>: flamegraph's options and colours. Its form is private to
// one version of the viewer.

import { elementsOf, linesOf } from "./embedded.js";

/** @typedef {ReturnType<typeof readSettings>} Settings */

/** @param {Element} metadata */
export function readSettings(metadata) {
	const [element] = elementsOf(metadata, "viewer");
	const text = (/** @type {string} */ name) => element.getAttribute(name) ?? "";
	const number = (/** @type {string} */ name) => Number(text(name));
	const flag = (/** @type {string} */ name) => element.hasAttribute(name);
	return {
		title: text("title"),
		subtitle: text("subtitle"),
		/** How the profile was recorded, as short phrases. */
		facts: elementsOf(element, "fact").map((fact) => fact.textContent ?? ""),
		/** Sentences that change how the graph must be read. */
		warnings: elementsOf(element, "warning").map((warning) => warning.textContent ?? ""),
		/** Follows the total, as "in use" does for a heap. */
		weightType: text("weight-type"),
		nameType: text("name-type"),
		countName: element.getAttribute("count-name"),
		unit: text("unit") || "samples",
		factor: number("factor"),
		/** What --total adds to the sum of the stacks. */
		padding: number("padding"),
		/** Zero when the width is fluid. */
		width: number("width"),
		rowHeight: number("row-height"),
		hasMinWidth: flag("min-pixels") || flag("min-percent"),
		minPixels: number("min-pixels"),
		minShare: number("min-percent") / 100,
		font: text("font"),
		fontSize: number("font-size"),
		/** The font size within a box; zero for no labels. */
		labelSize: number("label-size"),
		/** Zero unless --fontwidth was given. */
		fontWidth: number("font-width"),
		cutRight: flag("cut-right"),
		inverted: flag("inverted"),
		reversed: flag("reversed"),
		chart: flag("chart"),
		beforeWidths: flag("before-widths"),
		/** "name", "width", "total-change" or "self-change". */
		colorBy: text("color-by"),
		negate: flag("negate"),
		/** The weight of one sample; zero if the weights are exact. */
		sampleWeight: number("sample-weight"),
		/** Whether kernel and inlined frames need a mark besides their colour. */
		marks: flag("marks"),
		followsSystem: flag("follows-system"),
		background: text("background"),
		uiColor: text("ui-color"),
		searchColor: text("search-color"),
		strokeColor: text("stroke-color"),
		/** Six hex digits a frame. */
		colors: linesOf(element, "colors").join(""),
		/** The same for frames past a "--" frame; empty if no different. */
		wakerColors: linesOf(element, "waker-colors").join(""),
		legend: elementsOf(element, "key").map((key) => ({
			label: key.getAttribute("label") ?? "",
			color: key.getAttribute("color") ?? "",
			mark: key.getAttribute("mark") ?? "",
		})),
		/** What --nameattr says, by frame. */
		attributes: new Map(elementsOf(element, "frame").map((frame) => [
			Number(frame.getAttribute("index")),
			{
				title: frame.getAttribute("title"),
				group: elementsOf(frame, "group").at(0),
				link: elementsOf(frame, "link").at(0),
			},
		])),
	};
}
