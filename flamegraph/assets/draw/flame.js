// A view as a flame graph in a pane: its zoom, its colours and moving about in it.

import { tooltipOf } from "../model/format.js";
import { boxInRun, placeBoxes } from "./layout.js";
import { Pane } from "./pane.js";
import { pathOf } from "../model/paths.js";
import { SIDES } from "../model/tree.js";

/** @import { App, Subject } from "../ui/app.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Cell } from "./pane.js" */
/** @import { Found } from "../model/search.js" */
/** @import { View } from "../model/view.js" */

/** The narrowest box, in pixels. Only a small profile has time for the finer. */
const NARROWEST = { fine: 0.25, coarse: 1 };
const SMALL_PROFILE = 10000;
/** Stepping to a match zooms in until it is this wide. */
export const READABLE_PIXELS = 24;
/** Counting a view's matches makes their boxes, so it stops here. */
const MOST_MATCHES = 1000;

export class Flame {
	/**
	 * @param {App} app
	 * @param {View} view
	 * @param {Painter} painter
	 * @param {boolean} rising
	 * @param {string} name "Callers" if the URL has its zoom under that name.
	 */
	constructor(app, view, painter, rising, name) {
		this.app = app;
		this.view = view;
		this.name = name;
		this.zoom = 0;
		/** @type {Found | null} The matches that are drawn, if there are any. */
		this.found = null;
		this.colorBy = "";
		/** @type {Pane} */
		this.pane = new Pane(app, this, painter, rising, name);
		this.element = this.pane.element;
		this.setView(view);
	}

	/**
	 * Takes the same kind of view with other weights, and stays scrolled as it is.
	 * @param {View} view
	 */
	setView(view) {
		this.view = view;
		this.zoom = 0;
		this.pane.setRows(view.deepest + 1);
	}

	/**
	 * @param {number} first
	 * @param {number} last
	 * @param {number} width
	 */
	place(first, last, width) {
		const { view, app: { model, settings: { hasMinWidth, minPixels, minShare } } } = this;
		const small = view.tree.shape.frame.length <= SMALL_PROFILE && !view.sources;
		const narrowest = hasMinWidth ? minPixels + minShare * width : NARROWEST[small ? "fine" : "coarse"];
		this.found = model.found?.weight(view.side) ? model.found : null;
		this.colorBy = model.colorBy;
		return placeBoxes(view, this.zoom, { first, last, width, narrowest, runs: !hasMinWidth }, this.found);
	}

	/** @param {number} box */
	ownColor(box) {
		const { view, app: { colors, model, settings } } = this;
		if (this.colorBy === "width") return colors.ofWidth(view.weight(box) / model.whole);
		if (this.colorBy !== "name") return colors.ofChange(model.strengthOf(model.counts(view, box)) * (settings.negate ? -1 : 1));
		let waker = false;
		if (settings.wakerColors)
			for (let at = view.parent[box]; at > 0 && !waker; at = view.parent[at])
				waker = model.profile.frames[view.frame[at]].id === "--";
		return colors.ofFrame(view.frame[box], waker);
	}

	/** @param {Cell} cell */
	colorOf({ box, frame, row }) {
		const { found, app: { colors } } = this;
		if (found?.matches[frame]) return colors.match;
		const color = this.ownColor(box);
		return found || row < this.view.depth[this.zoom] ? colors.faded(color) : color;
	}

	/** @param {Cell} cell */
	tooltipOf({ box }) {
		return tooltipOf(this.app.model, this.view, box);
	}

	/**
	 * @param {Cell} run
	 * @param {number} x
	 */
	narrowed(run, x) {
		const { view, zoom } = this;
		const box = boxInRun(view, run, view.start[zoom] + (x / this.pane.drawn.width) * view.weight(zoom));
		return { ...run, box, frame: view.frame[box] };
	}

	/**
	 * @param {{ box: number }} cell
	 * @returns {Subject}
	 */
	subjectOf({ box }) {
		return { frame: this.view.frame[box], graph: this, box };
	}

	/** What is chosen when nothing else is. */
	home() {
		return this.subjectOf({ box: this.zoom });
	}

	/**
	 * Where a box is at this zoom, or null if it lies outside.
	 * @param {Subject} subject
	 */
	placeOf({ box = 0 }) {
		const { view, zoom, pane: { drawn: { width } } } = this;
		const row = view.depth[box];
		if (view.isWithin(zoom, box)) return { x: 0, row, width };
		if (!view.isWithin(box, zoom)) return null;
		const scale = width / view.weight(zoom);
		return { x: (view.start[box] - view.start[zoom]) * scale, row, width: view.weight(box) * scale };
	}

	/**
	 * @param {number} first
	 * @param {number} last
	 */
	matchesBeyond(first, last) {
		const { view, found, pane: { cells } } = this;
		if (!found) return [false, false];
		const inCallers = (/** @type {number} */ box) => view.pathTo(box).some((at) => found.matches[view.frame[at]]);
		return [
			first > 0 && cells.some(({ row, box }) => row === first && inCallers(view.parent[box])),
			cells.some(({ row, box, until, lit }) => row === last + 1 && (until ? lit : found.leadsToMatch(view, box))),
		];
	}

	/** @param {Subject} subject */
	weigh({ box = 0 }) {
		const { view } = this;
		const [before, after] = SIDES.map((side) => view.self(box, side));
		const waits = !view.sources && view.tree.shape.profile.waits;
		return {
			total: { before: view.before[box], after: view.after[box] },
			self: { before, after },
			waiting: waits ? view.itemsOf(box).reduce((sum, node) => sum + view.tree.waiting()[view.side][node], 0) : 0,
			zoom: (this.zoom || view.fn >= 0) && view.isWithin(box, this.zoom) ? view.weight(this.zoom) : 0,
		};
	}

	/**
	 * The box one step away, for the arrow keys.
	 * @param {Subject} subject
	 * @param {string} key
	 */
	neighbour({ box = 0 }, key) {
		const { view, zoom, pane } = this;
		const depth = view.depth[box];
		let best = -1;
		if (key === "ArrowUp" || key === "ArrowDown") {
			if ((key === "ArrowUp") !== pane.rising) best = view.parent[box];
			else if (depth < view.depth[zoom]) best = view.pathTo(zoom)[depth + 1];
			else
				for (let child = view.children(box); child < view.end[box]; child++)
					if (view.weight(child) > (best < 0 ? 0 : view.weight(best))) best = child;
		} else if (depth > view.depth[zoom]) {
			const direction = key === "ArrowRight" ? 1 : -1;
			const consider = (/** @type {number} */ other) => {
				const beyond = (view.start[other] - view.start[box]) * direction > 0;
				if (beyond && view.weight(other) > 0 && (best < 0 || (view.start[best] - view.start[other]) * direction > 0)) best = other;
			};
			for (let sibling = view.first[view.parent[box]]; sibling < view.end[view.parent[box]]; sibling++) consider(sibling);
			for (const cell of pane.cells) if (cell.row === depth) consider(cell.box);
		}
		return best < 0 ? null : this.subjectOf({ box: best });
	}

	/**
	 * The changes of state that zoom to a box.
	 * @param {Subject} subject
	 */
	zoomFor({ box = 0 }) {
		const { view } = this;
		const path = pathOf(view, this.app.model.state, box);
		if (this.name === "Callers") return { callers: path };
		return { zoom: path, at: view.order === "time" && box ? view.linesOf(box).join("-") : "" };
	}

	/**
	 * The same for the nearest zoom at which a box can be read; null for this one.
	 * @param {Subject} subject
	 */
	zoomShowing({ box = 0 }) {
		const { view } = this;
		const shows = (/** @type {number} */ zoom) => (view.weight(box) / view.weight(zoom)) * this.pane.drawn.width >= READABLE_PIXELS;
		if (view.isWithin(box, this.zoom) && shows(this.zoom)) return null;
		let zoom = box;
		while (zoom && shows(view.parent[zoom])) zoom = view.parent[zoom];
		return this.zoomFor(this.subjectOf({ box: zoom }));
	}

	/**
	 * The match after or before a box, or null at the end. The callers' root is
	 * left to the callees, which show the same box.
	 * @param {Subject | null} from Null to start at an end.
	 * @param {1 | -1} direction
	 * @returns {Subject | null}
	 */
	stepMatch(from, direction) {
		const box = this.app.model.found?.step(this.view, from?.box ?? -1, direction) ?? -1;
		if (box < 0) return null;
		const subject = this.subjectOf({ box });
		return box === 0 && this.name === "Callers" ? this.stepMatch(subject, direction) : subject;
	}

	/**
	 * How many matches there are, and the number of one of them (0 if unknown).
	 * @param {Subject} subject
	 */
	countMatches(subject) {
		const counted = { count: 0, number: 0, more: false };
		for (let at = this.stepMatch(null, 1); at; at = this.stepMatch(at, 1)) {
			if (counted.count === MOST_MATCHES) return { ...counted, more: true };
			counted.count++;
			if (subject.graph === this && at.box === subject.box) counted.number = counted.count;
		}
		return counted;
	}
}
