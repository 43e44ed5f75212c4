// Says what the colours and the marks mean, when they mean something.

import { cssColor, parseColor } from "../draw/colors.js";
import { html, svg } from "../draw/dom.js";
import { markOf } from "../draw/shapes.js";

/** @import { App } from "./app.js" */

/** @param {App} app */
function rampOf({ colors, model, settings }) {
	const widths = model.colorBy === "width";
	const stops = widths
		? [0, 0.25, 1].map((share) => colors.ofWidth(share))
		: [-1, 0, 1].map((change) => colors.ofChange(change));
	const ramp = html("i", { class: "pep-ramp" });
	ramp.style.background = `linear-gradient(to right,${stops.map(cssColor)})`;
	if (widths) return html("span", {}, "narrow", ramp, "wide");
	const [low, high] = settings.negate ? ["doubled", "halved"] : ["halved", "doubled"];
	const what = model.colorBy === "self-change" ? "self" : "total";
	const title = `A frame's colour is its own change in ${what}. Grey is no change, or one within sampling noise.`;
	return html("span", { title }, `${what} ${low}`, ramp, high);
}

/** @param {App} app */
export function legendOf(app) {
	const { colors, settings, model } = app;
	if (model.selection.compares) return [rampOf(app)];
	const keys = settings.legend.map(({ label, color, mark }) => {
		const fill = cssColor(color ? colors.toned(parseColor(color)) : colors.ofChange(0));
		const swatch = svg("svg", { width: 12, height: 12 }, svg("rect", { width: 12, height: 12, rx: 2, fill }));
		if (mark) swatch.append(markOf(mark, 0, 12, 12, colors.dark && !color ? "#fff" : "#000"));
		return html("span", {}, swatch, label === "inlined" ? html("em", {}, label) : label);
	});
	return settings.colorBy === "name" ? keys : [rampOf(app), ...keys];
}
