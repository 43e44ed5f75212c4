// Draws placed boxes. Wide ones are SVG elements like the static ones, with a
// tooltip and a label; the many narrow ones of a large graph go on a canvas.

import { cssColor, isDark } from "./colors.js";
import { html, setAttributes, svg } from "./dom.js";
import { tooltipOf } from "./format.js";

/** @import { App } from "./app.js" */
/** @import { Placed } from "./layout.js" */
/** @import { Box, View } from "./view.js" */

/** Up to this many boxes, all are elements. Beyond, those that hold a label. */
const FEW_BOXES = 800;
const LABEL_PADDING = 4;
const RUN_COLOR = "rgba(140,136,128,.35)";

/**
 * Copies the attributes that --nameattr gave, which flamegraph has vetted.
 * @template {Element} E
 * @param {E} element
 * @param {Element | undefined} from
 */
function adopt(element, from) {
	for (const { namespaceURI, name, value } of from?.attributes ?? [])
		element.setAttributeNS(namespaceURI, name, value);
	return element;
}

/**
 * The line under a kernel or inlined frame, where colour cannot tell.
 * @param {string} kind
 * @param {number} x
 * @param {number} bottom
 * @param {number} width
 * @param {boolean} onDark
 */
export function markOf(kind, x, bottom, width, onDark) {
	return svg("path", {
		d: `M${x} ${bottom - 0.75}h${width}`,
		stroke: onDark ? "#fff" : "#000",
		"stroke-opacity": 0.55,
		"stroke-width": 1.5,
		"stroke-dasharray": kind === "i" ? "2 3" : "none",
	});
}

export class Painter {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		const { font, fontSize, rowHeight } = app.settings;
		this.height = rowHeight > 3 ? rowHeight - 1 : rowHeight;
		this.canvas = html("canvas");
		this.frames = svg("g", { "font-family": font, "font-size": fontSize });
		this.selection = svg("rect", { class: "pep-selection", rx: 2, display: "none" });
		this.hover = svg("rect", { class: "pep-hover", rx: 2, display: "none" });
		this.layer = svg("svg", {}, this.frames, this.selection, this.hover);
		this.element = html("div", { class: "pep-layers" }, this.canvas, this.layer);
	}

	/**
	 * @param {View} view
	 * @param {Box} box
	 */
	ownColor(view, box) {
		const { colors, model, settings } = this.app;
		if (settings.colorBy === "width") return colors.ofWidth(box[view.side] / model.whole);
		if (settings.colorBy !== "name") {
			const { before, after } = model.counts(view, box);
			const change = (after - before) / (settings.largestChange || 1);
			return colors.ofChange(settings.negate ? -change : change);
		}
		let waker = false;
		if (settings.wakerColors)
			for (let at = box.parent; at && !waker; at = at.parent)
				waker = model.profile.frames[at.frame].id === "--";
		return colors.ofFrame(box.frame, waker);
	}

	/**
	 * @param {View} view
	 * @param {Box} box
	 * @param {Box} zoom
	 */
	colorOf(view, box, zoom) {
		const { colors, model: { search } } = this.app;
		if (search?.matches[box.frame]) return colors.match;
		const color = this.ownColor(view, box);
		return search?.weight || box.depth < zoom.depth ? colors.faded(color) : color;
	}

	/**
	 * @param {View} view
	 * @param {Placed} placed
	 * @param {number} y
	 * @param {number} color
	 */
	elementOf(view, { box, x, width }, y, color) {
		const { labels, model, settings } = this.app;
		const { label, kind } = model.profile.frames[box.frame];
		const { height } = this;
		const onDark = isDark(color);
		const extra = settings.attributes.get(box.frame);
		const gap = width > 3 && !settings.strokeColor ? 0.75 : 0;
		const rect = svg("rect", { x, y, width: width - gap, height, rx: width > 6 ? 2 : 0, fill: cssColor(color) });
		const group = svg("g", {}, svg("title", {}, tooltipOf(model, view, box)), rect);
		if (settings.strokeColor) rect.setAttribute("stroke", settings.strokeColor);
		if (settings.marks && (kind === "k" || kind === "i") && width > 3)
			group.append(markOf(kind, x + 1, y + height, width - 2 - gap, onDark));

		const fits = settings.fontSize <= settings.rowHeight + 1;
		const text = fits ? labels.label(label, width - 1.75 * LABEL_PADDING) : "";
		if (text) {
			const baseline = Math.round(y + height / 2 + 0.35 * settings.fontSize);
			const element = svg("text", { x: x + LABEL_PADDING, y: baseline, fill: onDark ? "#fff" : "#000" }, text);
			if (kind === "i") element.setAttribute("font-style", "italic");
			group.append(element);
		}
		adopt(group, extra?.group);
		return extra?.link ? adopt(svg("a", {}, group), extra.link) : group;
	}

	/**
	 * @param {View} view
	 * @param {Box} zoom
	 * @param {Placed[]} placed
	 * @param {{ width: number, height: number }} size
	 * @param {(depth: number) => number} topOf
	 */
	paint(view, zoom, placed, size, topOf) {
		const { colors, model: { search }, settings } = this.app;
		const pen = this.clear(size);
		const narrowest = placed.length > FEW_BOXES ? 2 * settings.fontSize : 0;
		const elements = document.createDocumentFragment();
		/** @type {Placed[]} */
		const matches = [];

		for (const item of placed) {
			const { box, x, width, run } = item;
			const y = topOf(box.depth);
			if (!run && (width >= narrowest || settings.attributes.has(box.frame))) {
				elements.append(this.elementOf(view, item, y, this.colorOf(view, box, zoom)));
				continue;
			}
			pen.fillStyle = run ? RUN_COLOR : cssColor(this.colorOf(view, box, zoom));
			pen.fillRect(x, y, width > 3 && !run ? width - 0.75 : width, this.height);
			if (settings.strokeColor && !run) pen.strokeRect(x, y, width, this.height);
			if (run?.some((narrow) => search?.leadsToMatch(view, narrow))) matches.push(item);
		}
		// A match that is too narrow to draw still shows where to zoom in.
		pen.fillStyle = cssColor(colors.match);
		for (const { box, x, width } of matches)
			pen.fillRect(x, topOf(box.depth) + this.height / 3, Math.max(width, 1), this.height / 3);
		this.frames.replaceChildren(elements);
	}

	/** @param {{ width: number, height: number }} size */
	clear({ width, height }) {
		const ratio = window.devicePixelRatio;
		const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
		setAttributes(this.canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
		setAttributes(this.layer, { width, height });
		Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
		pen.scale(ratio, ratio);
		pen.strokeStyle = this.app.settings.strokeColor;
		return pen;
	}

	/**
	 * @param {SVGRectElement} outline
	 * @param {{ x: number, y: number, width: number } | null} place
	 */
	outline(outline, place) {
		setAttributes(outline, place
			? { ...place, width: Math.max(place.width - 0.75, 1), height: this.height, display: "inline" }
			: { display: "none" });
	}
}
