// One scrolling graph: what a flame graph and the time order view have in common.
// Only the rows near the window are drawn, so the depth of a stack costs nothing.

import { button, html } from "./dom.js";

/** @import { App, Subject } from "../ui/app.js" */
/** @import { Painter } from "./painter.js" */

/**
 * @typedef {object} Cell A box at its place in the pane.
 * @property {number} frame
 * @property {number} row Counted from the root's side.
 * @property {number} x
 * @property {number} width
 * @property {number} box What it shows, as the kind of pane numbers that.
 * @property {number} until Not 0 if this is a run: one grey bar for the siblings
 *   from `box` up to `until`, each too narrow to draw. A gap would read as their
 *   parent's own time.
 * @property {boolean} lit Whether such a run leads to a match of the search.
 *
 * @typedef {object} Content What a kind of pane shows, and how it answers.
 * @property {(first: number, last: number, width: number) => Cell[]} place
 * @property {(cell: Cell) => number} colorOf
 * @property {(cell: Cell) => string} tooltipOf
 * @property {(cell: Cell, x: number) => Cell} narrowed The one box of a run at `x`.
 * @property {(cell: Cell) => Subject} subjectOf
 * @property {(subject: Subject) => { x: number, row: number, width: number } | null} placeOf
 * @property {(first: number, last: number) => boolean[]} matchesBeyond Whether
 *   matches lie before the first row, and after the last.
 */

const SPARE_ROWS = 2;

export class Pane {
	/**
	 * @param {App} app
	 * @param {Content} content
	 * @param {Painter} painter
	 * @param {boolean} rising Whether the root is at the bottom.
	 * @param {string} name For screen readers.
	 */
	constructor(app, content, painter, rising, name) {
		this.app = app;
		this.content = content;
		this.rising = rising;
		this.rowHeight = app.settings.rowHeight;
		this.rows = 1;
		/** @type {Cell[]} */
		this.cells = [];
		/** What was last drawn. */
		this.drawn = { first: 0, last: -1, width: 0 };

		this.painter = painter;
		painter.empty();
		this.sheet = html("div", { class: "pep-sheet" }, painter.element);
		this.scroller = html("div", {
			class: `pep-pane ${rising ? "pep-rising" : ""}`,
			tabindex: 0,
			role: "group",
			"aria-label": name,
		}, this.sheet, html("div", { class: "pep-fade" }));
		/** Toward the root, and away from it. */
		this.signs = [rising, !rising].map((below, far) => button(below ? "\u2193 Matches below" : "\u2191 Matches above",
			{ class: `pep-sign pep-sign-${below ? "below" : "above"}`, hidden: "", tabindex: -1 }, () => this.seekMatch(far)));
		this.element = html("div", { class: "pep-frame" }, this.scroller, ...this.signs);
		this.listen();
	}

	listen() {
		const { app, scroller, sheet } = this;
		scroller.addEventListener("scroll", () => {
			this.refresh();
			app.pointer.scrolled();
		});
		// A scroll bar that comes or goes changes the width, with no other event.
		new ResizeObserver(() => sheet.isConnected && this.refresh()).observe(sheet);
		sheet.addEventListener("mousemove", (event) => app.pointer.moved(event, () => this.hoverAt(event)));
		sheet.addEventListener("mouseleave", (event) => app.pointer.left(event));
		sheet.addEventListener("click", (event) => {
			const subject = this.subjectAt(event);
			if (subject && !app.settings.attributes.get(subject.frame)?.link) app.pointer.clicked(event, subject);
		});
		sheet.addEventListener("contextmenu", (event) => {
			const subject = this.subjectAt(event);
			if (subject) app.popups.openMenu(event, subject);
		});
	}

	/** @param {number} rows */
	setRows(rows) {
		this.rows = rows;
		this.sheet.style.height = `${rows * this.rowHeight}px`;
	}

	/** @param {MouseEvent} event */
	cellAt({ clientX, clientY }) {
		const { left, top, bottom } = this.sheet.getBoundingClientRect();
		const row = Math.floor((this.rising ? bottom - clientY : clientY - top) / this.rowHeight);
		const x = clientX - left;
		const cell = this.cells.find((each) => each.row === row && x >= each.x && x < each.x + each.width);
		return cell?.until ? this.content.narrowed(cell, x) : cell;
	}

	/** @param {MouseEvent} event */
	subjectAt(event) {
		const cell = this.cellAt(event);
		return cell ? this.content.subjectOf(cell) : null;
	}

	/** @param {MouseEvent} event */
	hoverAt(event) {
		const cell = this.cellAt(event);
		// Boxes on the canvas have no <title> of their own.
		this.sheet.title = cell ? this.content.tooltipOf(cell) : "";
		this.sheet.style.cursor = cell ? "pointer" : "";
		return cell ? this.content.subjectOf(cell) : null;
	}

	/** The rows in the window. A rising pane scrolls from the bottom. */
	visibleRows() {
		const offset = Math.abs(this.scroller.scrollTop);
		const last = Math.min(Math.ceil((offset + this.scroller.clientHeight) / this.rowHeight), this.rows) - 1;
		return { first: Math.min(Math.floor(offset / this.rowHeight), this.rows - 1), last: Math.max(last, 0) };
	}

	/** Draws again if scrolling or resizing has uncovered something. */
	refresh() {
		const { first, last } = this.visibleRows();
		const { drawn } = this;
		const covered = first >= drawn.first && (last < drawn.last || drawn.last === this.rows - 1);
		if (covered && this.sheet.clientWidth === drawn.width) this.markEdges(first, last);
		else this.draw();
	}

	/**
	 * Scroll bars are often hidden, so an edge that cuts boxes off fades, and a
	 * sign says where matches are.
	 * @param {number} first The rows in the window.
	 * @param {number} last
	 */
	markEdges(first, last) {
		this.scroller.classList.toggle("pep-more", this.cells.some(({ row }) => row > last));
		this.content.matchesBeyond(first, last).forEach((any, i) => (this.signs[i].hidden = !any));
	}

	/**
	 * Scrolls by whole windows until one shows a match, or none lies further.
	 * @param {number} far 1 for away from the root, 0 for toward it.
	 */
	seekMatch(far) {
		const { scroller } = this;
		const matches = this.app.model.search?.matches;
		for (let from = NaN; from !== scroller.scrollTop && !this.signs[far].hidden;) {
			from = scroller.scrollTop;
			scroller.scrollTop += (Boolean(far) === this.rising ? -0.75 : 0.75) * scroller.clientHeight;
			this.refresh();
			const { first, last } = this.visibleRows();
			if (this.cells.some(({ row, frame, lit }) => row > first && row < last && (lit || matches?.[frame]))) break;
		}
	}

	draw() {
		const visible = this.visibleRows();
		const first = Math.max(visible.first - SPARE_ROWS, 0);
		const last = Math.min(visible.last + SPARE_ROWS, this.rows - 1);
		const width = this.sheet.clientWidth;
		this.drawn = { first, last, width };
		this.cells = this.content.place(first, last, width);
		this.painter.element.style.top = `${(this.rising ? this.rows - 1 - last : first) * this.rowHeight}px`;
		this.painter.paint(this);
		this.markEdges(visible.first, visible.last);
		this.outline();
	}

	/**
	 * A row's place among those that are drawn, from the top.
	 * @param {number} row
	 */
	lineOf(row) {
		return this.rising ? this.drawn.last - row : row - this.drawn.first;
	}

	outline() {
		const { painter, content, app: { hovered, selected, showsSelection } } = this;
		const placeOf = (/** @type {Subject | null} */ subject) => {
			const place = subject?.graph?.pane === this ? content.placeOf(subject) : null;
			return place && { x: place.x, y: this.lineOf(place.row) * this.rowHeight, width: place.width };
		};
		painter.outline(painter.hover, placeOf(hovered));
		painter.outline(painter.selection, showsSelection ? placeOf(selected) : null);
	}

	/**
	 * Scrolls as little as shows a row and some of the rows on top of it.
	 * @param {number} row
	 * @param {number} headroom The share of the window to leave for those.
	 */
	reveal(row, headroom) {
		const { scroller, rowHeight } = this;
		const latest = Math.max(row - 2, 0) * rowHeight;
		const earliest = (row + 1) * rowHeight - scroller.clientHeight * (1 - headroom);
		const offset = Math.max(Math.min(Math.abs(scroller.scrollTop), latest), earliest);
		scroller.scrollTop = this.rising ? -offset : offset;
	}
}
