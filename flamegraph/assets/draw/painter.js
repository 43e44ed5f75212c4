// Draws placed boxes. They are SVG elements like the static ones, but for the
// narrower ones of a crowded graph, which a canvas draws several times faster.

import { cssColor, isDark } from "./colors.js";
import { html, setAttributes, svg } from "./dom.js";
import { tooltipOf } from "../model/format.js";
import { BoxCanvas, LABEL_PADDING, boxElement } from "./shapes.js";

/** @import { App } from "../ui/app.js" */
/** @import { Placed } from "./layout.js" */
/** @import { Look } from "./shapes.js" */
/** @import { Box, View } from "../model/view.js" */

/** Up to this many boxes, all are elements. Beyond, only the wide ones. */
const FEW_BOXES = 400;
const WIDE_SHARE = 1 / 8;
const GAP = 1;
const THINNEST_RUN = 0.3;
const RUN_COLOR = "rgba(140,136,128,.35)";

export class Painter {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		const { font, fontSize, rowHeight } = app.settings;
		this.height = rowHeight > 3 ? rowHeight - 1 : rowHeight;
		this.canvas = new BoxCanvas(app.settings);
		this.frames = svg("g", { "font-family": font, "font-size": fontSize });
		this.selection = svg("rect", { class: "pep-selection", rx: 2, display: "none" });
		this.hover = svg("rect", { class: "pep-hover", rx: 2, display: "none" });
		this.layer = svg("svg", {}, this.frames, this.selection, this.hover);
		this.element = html("div", { class: "pep-layers" }, this.canvas.element, this.layer);
	}

	/** Spares the browser a layout of boxes that are about to go. */
	empty() {
		this.frames.replaceChildren();
		this.element.style.top = "0";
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
	 * @param {Box} zoom
	 * @param {Placed} placed
	 * @param {number} y
	 * @returns {Look}
	 */
	lookOf(view, zoom, { box, x, width }, y) {
		const { labels, model, settings } = this.app;
		const { label, kind } = model.profile.frames[box.frame];
		const color = this.colorOf(view, box, zoom);
		const labelled = width > 2 * LABEL_PADDING && settings.fontSize <= settings.rowHeight + 1;
		const text = labelled ? labels.label(label, width - 1.75 * LABEL_PADDING) : "";
		const mark = settings.marks && (kind === "k" || kind === "i") && width > 3 ? kind : "";
		return {
			x,
			y,
			width: width > 3 && !settings.strokeColor ? width - GAP : width,
			height: this.height,
			fill: cssColor(color),
			ink: (text || mark) && isDark(color) ? "#fff" : "#000",
			text,
			italic: kind === "i",
			mark,
		};
	}

	/**
	 * @param {View} view
	 * @param {Box} zoom
	 * @param {Placed[]} placed
	 * @param {{ width: number, height: number }} size
	 * @param {(depth: number) => number} topOf
	 */
	paint(view, zoom, placed, size, topOf) {
		const { colors, model, settings } = this.app;
		const { canvas, height } = this;
		const narrowest = placed.length > FEW_BOXES ? size.width * WIDE_SHARE : 0;
		const elements = document.createDocumentFragment();
		/** @type {Placed[]} */
		const matches = [];
		/** The width of runs that were too narrow to draw; it joins the next run on their parent. */
		let owed = 0;
		/** @type {Box | null} */
		let owner = null;

		canvas.clear(size, cssColor(colors.paper));
		setAttributes(this.layer, size);
		for (const item of placed) {
			const { box, x, width, run } = item;
			const y = topOf(box.depth);
			if (run) {
				owed = width + (box.parent === owner ? owed : 0);
				owner = box.parent;
				if (owed >= THINNEST_RUN) {
					canvas.fill(RUN_COLOR, x + width - owed, y, owed, height);
					owed = 0;
				}
				if (run.some((narrow) => model.search?.leadsToMatch(view, narrow))) matches.push(item);
			} else if (width >= narrowest || settings.attributes.has(box.frame)) {
				const look = this.lookOf(view, zoom, item, y);
				elements.append(boxElement(look, tooltipOf(model, view, box), settings, box.frame));
			} else {
				canvas.box(this.lookOf(view, zoom, item, y));
			}
		}
		// A match that is too narrow to draw still shows where to zoom in.
		for (const { box, x, width } of matches)
			canvas.fill(cssColor(colors.match), x, topOf(box.depth) + height / 3, Math.max(width, 1), height / 3);
		this.frames.replaceChildren(elements);
	}

	/**
	 * @param {SVGRectElement} outline
	 * @param {{ x: number, y: number, width: number } | null} place
	 */
	outline(outline, place) {
		setAttributes(outline, place
			? { ...place, width: Math.max(place.width - GAP, 1), height: this.height, display: "inline" }
			: { display: "none" });
	}
}
