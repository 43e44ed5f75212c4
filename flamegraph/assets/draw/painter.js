// Draws a pane's cells. They are SVG elements like the static boxes, but for the
// narrower ones of a crowded graph, which go on a canvas.

import { BoxCanvas } from "./canvas.js";
import { cssColor, isDark } from "./colors.js";
import { html, setAttributes, svg } from "./dom.js";
import { LABEL_PADDING, boxElement } from "./shapes.js";

/** @import { App } from "../ui/app.js" */
/** @import { Cell, Pane } from "./pane.js" */
/** @import { Look } from "./shapes.js" */

/** Up to this many cells, all are elements. Beyond, only the wide ones. */
const FEW_CELLS = 400;
const WIDE_SHARE = 1 / 4;
const GAP = 1;
/** Narrower boxes have no gap after them, and no mark. */
const NARROW_PIXELS = 3;

export class Painter {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		const { font, labelSize, rowHeight } = app.settings;
		this.height = rowHeight > 3 ? rowHeight - 1 : rowHeight;
		this.canvas = new BoxCanvas(app.settings);
		this.frames = svg("g", { "font-family": font, "font-size": labelSize });
		/** For what a pane lays over its boxes. */
		this.overlay = svg("g", { class: "pep-overlay" });
		this.selection = svg("rect", { class: "pep-selection", rx: 2, display: "none" });
		this.hover = svg("rect", { class: "pep-hover", rx: 2, display: "none" });
		this.layer = svg("svg", {}, this.frames, this.overlay, this.selection, this.hover);
		/** Turns the boxes under it grey, and leaves their labels as they are. */
		this.waits = svg("path");
		this.tint = svg("svg", { class: "pep-waits", display: "none" }, this.waits);
		this.element = html("div", { class: "pep-layers" }, this.canvas.element, this.layer, this.tint);
	}

	/** Spares the browser a layout of boxes that are about to go. */
	empty() {
		this.frames.replaceChildren();
		this.overlay.replaceChildren();
		this.markWaits("");
		this.element.style.top = "0";
	}

	/** @param {string} d The path of the areas in which a thread did not run. */
	markWaits(d) {
		this.waits.setAttribute("d", d);
		this.tint.setAttribute("display", d ? "inline" : "none");
	}

	/** @param {number} width Of a cell. */
	inkedWidth(width) {
		return width > NARROW_PIXELS && !this.app.settings.strokeColor ? width - GAP : width;
	}

	/**
	 * @param {Pane} pane
	 * @param {Cell} cell
	 * @returns {Look}
	 */
	lookOf(pane, cell) {
		const { frame, row, x, width } = cell;
		const color = pane.content.colorOf(cell);
		const { labels, model, settings } = this.app;
		const { label, kind } = model.profile.frames[frame];
		const text = width > 2 * LABEL_PADDING && settings.labelSize ? labels.label(label, width - 1.75 * LABEL_PADDING) : "";
		const mark = settings.marks && (kind === "k" || kind === "i") && width > NARROW_PIXELS ? kind : "";
		return {
			x,
			y: pane.lineOf(row) * pane.rowHeight,
			width: this.inkedWidth(width),
			height: this.height,
			fill: cssColor(color),
			ink: (text || mark) && isDark(color) ? "#fff" : "#000",
			text,
			italic: kind === "i",
			mark,
		};
	}

	/**
	 * Each pass over the cells is a method of its own. As one, they take the
	 * browser longer to compile than to run, and again for each new kind of cell.
	 * @param {Pane} pane
	 */
	paint(pane) {
		const { canvas, app: { colors } } = this;
		const { drawn, rowHeight } = pane;
		const rows = drawn.last - drawn.first + 1;
		const size = { width: drawn.width, height: rows * rowHeight };
		canvas.clear(size, rows, colors.paper);
		for (const layer of [this.layer, this.tint]) setAttributes(layer, size);
		this.colorRuns(pane);
		const { elements, decorated } = this.colorBoxes(pane);
		canvas.stretch(rowHeight, this.height, colors.paper);
		for (const cell of decorated) canvas.decorate(this.lookOf(pane, cell));
		this.markMatches(pane);
		const fragment = document.createDocumentFragment();
		for (const cell of elements)
			fragment.append(boxElement(this.lookOf(pane, cell), pane.content.tooltipOf(cell), this.app.settings, cell.frame));
		this.frames.replaceChildren(fragment);
	}

	/** @param {Pane} pane */
	colorRuns(pane) {
		const { canvas, app: { colors } } = this;
		for (const cell of pane.cells) if (cell.until) canvas.span(pane.lineOf(cell.row), cell.x, cell.width, colors.run);
	}

	/**
	 * Colours the boxes that go on the canvas.
	 * @param {Pane} pane
	 * @returns {{ elements: Cell[], decorated: Cell[] }} The boxes that do not go
	 *   there, and those that have room for more than a colour.
	 */
	colorBoxes(pane) {
		const { canvas, app: { settings } } = this;
		const { cells, drawn } = pane;
		const narrowestElement = cells.length > FEW_CELLS ? drawn.width * WIDE_SHARE : 0;
		const narrowestDecorated = settings.strokeColor ? 0 : settings.marks ? NARROW_PIXELS : 2 * LABEL_PADDING;
		/** @type {{ elements: Cell[], decorated: Cell[] }} */
		const rest = { elements: [], decorated: [] };
		for (const cell of cells) {
			if (cell.until) continue;
			if (cell.width >= narrowestElement || (settings.attributes.size && settings.attributes.has(cell.frame))) {
				rest.elements.push(cell);
				continue;
			}
			canvas.span(pane.lineOf(cell.row), cell.x, this.inkedWidth(cell.width), pane.content.colorOf(cell));
			if (cell.width > narrowestDecorated) rest.decorated.push(cell);
		}
		return rest;
	}

	/**
	 * A match that is too narrow to draw still shows where to zoom in.
	 * @param {Pane} pane
	 */
	markMatches(pane) {
		const { canvas, height } = this;
		canvas.setColor(cssColor(this.app.colors.match));
		for (const cell of pane.cells)
			if (cell.lit) canvas.fill(cell.x, pane.lineOf(cell.row) * pane.rowHeight + height / 3, Math.max(cell.width, 1), height / 3);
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
