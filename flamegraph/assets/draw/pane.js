// One scrolling graph. Only the rows near the window are drawn, so the depth
// of a stack costs nothing.

import { html } from "./dom.js";
import { tooltipOf } from "../model/format.js";
import { boxUnder, placeBoxes } from "./layout.js";
import { isWithin, pathTo } from "../model/view.js";

/** @import { App } from "../ui/app.js" */
/** @import { Placed } from "./layout.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Box, View } from "../model/view.js" */

const SPARE_ROWS = 4;
/** The narrowest box, in pixels. Only a small profile has time for the finer. */
const NARROWEST = { fine: 0.25, coarse: 1 };
const SMALL_PROFILE = 10000;

export class Pane {
	/**
	 * @param {App} app
	 * @param {View} view
	 * @param {Painter} painter
	 * @param {boolean} rising Whether the root is at the bottom.
	 * @param {string} name For screen readers.
	 */
	constructor(app, view, painter, rising, name) {
		this.app = app;
		this.view = view;
		this.rising = rising;
		this.zoom = view.root;
		this.rowHeight = app.settings.rowHeight;
		this.rows = view.deepest(view.root) + 1;
		/** @type {Placed[]} */
		this.placed = [];
		/** What was last drawn. */
		this.drawn = { first: 0, last: -1, width: 0 };

		this.painter = painter;
		painter.empty();
		this.sheet = html("div", { class: "pep-sheet" }, this.painter.element);
		this.sheet.style.height = `${this.rows * this.rowHeight}px`;
		this.element = html("div", {
			class: `pep-pane ${rising ? "pep-rising" : ""}`,
			tabindex: 0,
			role: "group",
			"aria-label": name,
		}, this.sheet, html("div", { class: "pep-fade" }));
		this.listen();
	}

	listen() {
		const { app, element, sheet } = this;
		element.addEventListener("scroll", () => this.refresh());
		element.addEventListener("focus", () => {
			if (app.selected?.pane !== this) app.select(this.subject(this.zoom));
		});
		sheet.addEventListener("mousemove", (event) => {
			const box = this.boxOf(event);
			// Boxes on the canvas have no <title> of their own.
			sheet.title = box ? tooltipOf(app.model, this.view, box) : "";
			sheet.style.cursor = box ? "pointer" : "";
			app.hover(box && this.subject(box));
		});
		sheet.addEventListener("mouseleave", () => app.hover(null));
		sheet.addEventListener("click", (event) => {
			const box = this.boxOf(event);
			if (box && !app.settings.attributes.get(box.frame)?.link) app.zoomTo(this, box);
		});
		sheet.addEventListener("contextmenu", (event) => {
			const box = this.boxOf(event);
			if (box) app.popups.openMenu(event, this.subject(box));
		});
	}

	/** @param {Box} box */
	subject(box) {
		return { frame: box.frame, pane: this, box };
	}

	/** @param {MouseEvent} event */
	boxOf({ clientX, clientY }) {
		const { left, top, bottom } = this.sheet.getBoundingClientRect();
		const row = Math.floor((this.rising ? bottom - clientY : clientY - top) / this.rowHeight);
		return boxUnder(this.placed, this.view, row, clientX - left);
	}

	/** The rows in the window. A rising pane scrolls from the bottom. */
	visibleRows() {
		const offset = Math.abs(this.element.scrollTop);
		return {
			first: Math.floor(offset / this.rowHeight),
			last: Math.min(Math.floor((offset + this.element.clientHeight) / this.rowHeight), this.rows - 1),
		};
	}

	/** Draws again if scrolling or resizing has uncovered something. */
	refresh() {
		const { first, last } = this.visibleRows();
		const { drawn } = this;
		if (first < drawn.first || last > drawn.last || this.sheet.clientWidth !== drawn.width) this.draw();
		else this.markOverflow(last);
	}

	/**
	 * Scroll bars are often hidden, so an edge that cuts boxes off fades.
	 * @param {number} last The last row in the window.
	 */
	markOverflow(last) {
		this.element.classList.toggle("pep-more", this.placed.some(({ box }) => box.depth > last));
	}

	draw() {
		const { hasMinWidth, minPixels, minShare } = this.app.settings;
		const visible = this.visibleRows();
		const first = Math.max(visible.first - SPARE_ROWS, 0);
		const last = Math.min(visible.last + SPARE_ROWS, this.rows - 1);
		const width = this.sheet.clientWidth;
		const height = (last - first + 1) * this.rowHeight;
		const small = this.view.tree.frame.length <= SMALL_PROFILE && !this.view.sources;
		const narrowest = hasMinWidth ? minPixels + minShare * width : NARROWEST[small ? "fine" : "coarse"];

		this.drawn = { first, last, width };
		this.placed = placeBoxes(this.view, this.zoom, { ...this.drawn, narrowest, runs: !hasMinWidth });
		this.painter.element.style.top = `${(this.rising ? this.rows - 1 - last : first) * this.rowHeight}px`;
		this.painter.paint(this.view, this.zoom, this.placed, { width, height }, (depth) => this.topOf(depth));
		this.markOverflow(visible.last);
		this.outline();
	}

	/** @param {number} depth */
	topOf(depth) {
		return (this.rising ? this.drawn.last - depth : depth - this.drawn.first) * this.rowHeight;
	}

	/**
	 * Where a box is at this zoom, or null if it lies outside.
	 * @param {Box} box
	 */
	placeOf(box) {
		const { zoom, view: { side }, drawn: { width } } = this;
		const y = this.topOf(box.depth);
		if (isWithin(zoom, box)) return { x: 0, y, width };
		if (!isWithin(box, zoom)) return null;
		const scale = width / zoom[side];
		return { x: (box.start - zoom.start) * scale, y, width: box[side] * scale };
	}

	outline() {
		const { painter, app: { hovered, selected, showsSelection } } = this;
		painter.outline(painter.hover, hovered?.pane === this && hovered.box ? this.placeOf(hovered.box) : null);
		painter.outline(
			painter.selection,
			showsSelection && selected?.pane === this && selected.box ? this.placeOf(selected.box) : null,
		);
	}

	/**
	 * Scrolls as little as shows a row and some of the rows on top of it.
	 * @param {number} row
	 * @param {number} headroom The share of the window to leave for those.
	 */
	reveal(row, headroom) {
		const { element, rowHeight } = this;
		const latest = Math.max(row - 2, 0) * rowHeight;
		const earliest = (row + 1) * rowHeight - element.clientHeight * (1 - headroom);
		const offset = Math.max(Math.min(Math.abs(element.scrollTop), latest), earliest);
		element.scrollTop = this.rising ? -offset : offset;
	}

	/**
	 * The box one step away, for the arrow keys.
	 * @param {Box} box
	 * @param {string} key
	 * @returns {Box | null}
	 */
	neighbour(box, key) {
		const { view, zoom } = this;
		const { side } = view;
		if (key === "ArrowUp" || key === "ArrowDown") {
			if ((key === "ArrowUp") !== this.rising) return box.parent;
			if (box.depth < zoom.depth) return pathTo(zoom)[box.depth + 1];
			return view.children(box).reduce(
				(best, child) => (child[side] > (best?.[side] ?? 0) ? child : best),
				/** @type {Box | null} */ (null),
			);
		}
		if (!box.parent || box.depth <= zoom.depth) return null;
		const direction = key === "ArrowRight" ? 1 : -1;
		const cousins = this.placed.filter((item) => item.box.depth === box.depth).map((item) => item.box);
		return [...view.children(box.parent), ...cousins]
			.filter((other) => other[side] > 0 && (other.start - box.start) * direction > 0)
			.sort((a, b) => (a.start - b.start) * direction)[0] ?? null;
	}
}
