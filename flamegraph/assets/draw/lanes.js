// The time order view in a pane: a lane for each thread, under a time axis.

import { drawAxis } from "./axis.js";
import { html, svg } from "./dom.js";
import { READABLE_PIXELS } from "./flame.js";
import { formatDuration, formatMoment, formatThread } from "../model/format.js";
import { remember } from "../model/model.js";
import { Pane } from "./pane.js";
import { spanText } from "../model/selection.js";

/** @import { App, Subject } from "../ui/app.js" */
/** @import { Call, Chart } from "../model/chart.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Cell } from "./pane.js" */
/** @import { Span, Thread } from "../model/samples.js" */
/** @import { Search } from "../model/search.js" */

/**
 * @typedef {object} Lane
 * @property {Thread} thread
 * @property {number} top The row of depth 0, which holds the thread's name.
 * @property {number} rows How many rows of frames it shows.
 * @property {number} depth How many it would take to show them all.
 */

const COLUMN_PIXELS = 2;
/**
 * Boxes go on through narrower pauses, or a thread that often loses its CPU would
 * have none wide enough for a name. The line over the lane shows every pause.
 */
const PAUSE_PIXELS = 12;
const RUN_LINE_PIXELS = 3;
/** Lanes share the window, but each gets this many rows if it needs them. */
const FEWEST_ROWS = 10;
const HEADING_PIXELS = 28;

export class Lanes {
	/**
	 * @param {App} app
	 * @param {Chart} chart
	 * @param {Painter} painter
	 */
	constructor(app, chart, painter) {
		this.app = app;
		this.chart = chart;
		/** @type {Lane[]} */
		this.lanes = [];
		/** @type {Call[]} Those that are drawn; a cell's `box` is its index. */
		this.calls = [];
		/** The longest pause within a call at this zoom. */
		this.pause = 0;
		/** @type {Map<Thread, number>} Rows that a lane needs in order to show a chosen call. */
		this.wanted = new Map();
		/** @type {Pane} */
		this.pane = new Pane(app, this, painter, false, "Time order");
		this.axis = html("div", { class: "pep-axis", "aria-hidden": "true" });
		this.element = html("div", { class: "pep-lanes" }, this.axis, this.pane.element);
		/** @type {(of: Chart, search: Search, threads: string) => Call[]} */
		const matches = (of, search) => of.matches(search, this.lanes.map(({ thread }) => thread));
		this.matchesFor = remember(matches);
	}

	/**
	 * @param {Chart} chart
	 * @param {Thread[]} threads From the top.
	 * @param {number} height That the lanes may share, in pixels.
	 */
	arrange(chart, threads, height) {
		const { rowHeight } = this.pane;
		const heading = Math.ceil(HEADING_PIXELS / rowHeight);
		const depths = threads.map((thread) => chart.depths.get(thread) ?? 0);
		// What the shallow lanes leave of their share goes to the deep ones.
		let room = Math.floor(height / rowHeight) - heading * threads.length;
		let share = 0;
		[...depths].sort((a, b) => a - b).forEach((depth, i) => {
			share = Math.floor(room / (depths.length - i));
			room -= Math.min(depth, share);
		});
		let rows = 0;
		this.chart = chart;
		this.lanes = threads.map((thread, i) => {
			const most = threads.length === 1 ? Infinity : Math.max(share, FEWEST_ROWS, this.wanted.get(thread) ?? 0);
			const lane = { thread, top: rows + heading - 1, rows: Math.min(depths[i], most), depth: depths[i] };
			rows += heading + lane.rows;
			return lane;
		});
		this.pane.setRows(rows);
	}

	/**
	 * Where a span is in the pane, cut to the pane's width.
	 * @param {Span} span
	 */
	extentOf({ from, to }) {
		const { span } = this.app.model.selection;
		const { width } = this.pane.drawn;
		const scale = width / (span.to - span.from);
		const x = Math.max((from - span.from) * scale, 0);
		return { x, width: Math.min((to - span.from) * scale, width) - x };
	}

	/**
	 * @param {number} first
	 * @param {number} last
	 * @param {number} width
	 */
	place(first, last, width) {
		const { chart, pane: { rowHeight, painter }, app: { model: { selection: { span } } } } = this;
		const { begin, end } = chart.samples;
		const { frame, depth } = chart.shape;
		const scale = width / (span.to - span.from);
		/** @type {Cell[]} */
		const cells = [];
		const overlay = [];
		let waited = "";
		this.calls = [];
		this.pause = PAUSE_PIXELS / scale;
		for (const lane of this.lanes) {
			if (lane.top > last || lane.top + lane.rows < first) continue;
			const rows = Math.min(lane.rows, last - lane.top);
			const { calls, runs, waits } = chart.callsIn(lane.thread, span, { column: COLUMN_PIXELS / scale, pause: this.pause, rows });
			for (const call of calls) {
				const row = lane.top + depth[call.node];
				const x = Math.max((begin[call.from] - span.from) * scale, 0);
				const size = Math.min((end[call.to - 1] - span.from) * scale, width) - x;
				if (row >= first)
					cells.push({ frame: frame[call.node], row, x, width: size, box: this.calls.push(call) - 1, until: 0, lit: false });
			}
			const y = (lane.top + 1 - first) * rowHeight;
			waited += this.bandOf(waits, y, rows * rowHeight);
			overlay.push(svg("path", { class: "pep-runs", d: this.bandOf(runs, y - RUN_LINE_PIXELS - 1, RUN_LINE_PIXELS) }), this.headingOf(lane, y));
		}
		// Grey would hide the matches.
		painter.markWaits(this.app.model.search ? "" : waited);
		painter.overlay.replaceChildren(...overlay);
		drawAxis(this.axis, span, width);
		return cells;
	}

	/**
	 * One path with a rectangle for each span.
	 * @param {Span[]} spans
	 * @param {number} y
	 * @param {number} height
	 */
	bandOf(spans, y, height) {
		const extents = spans.map((span) => this.extentOf(span));
		return extents.map(({ x, width }) => `M${x} ${y}h${width}v${height}h${-width}z`).join("");
	}

	/**
	 * @param {Lane} lane
	 * @param {number} y Of its first row of frames.
	 */
	headingOf({ thread, rows, depth }, y) {
		const text = svg("text", { class: "pep-lane", x: 0, y: y - 9 }, formatThread(thread));
		if (rows < depth) text.append(svg("tspan", { dx: 10 }, `${rows} of ${depth} rows; click for all`));
		text.addEventListener("click", () => this.app.timeline?.pick(thread, false));
		return text;
	}

	/** @param {Cell} cell */
	colorOf({ frame }) {
		const { colors, model: { search }, settings } = this.app;
		if (search?.matches[frame]) return colors.match;
		const color = settings.colorBy === "name" ? colors.ofFrame(frame, false) : colors.ofWidth(0.1);
		return search ? colors.faded(color) : color;
	}

	/** @param {Cell} cell */
	tooltipOf({ box, frame }) {
		const { from, to } = this.chart.spanOf(this.calls[box]);
		const { span } = this.app.model.selection;
		const length = `${from <= span.from || to >= span.to ? "at least " : ""}${formatDuration(to - from)}`;
		return `${this.chart.shape.profile.frames[frame].label} (${length} from ${formatMoment(from, (to - from) / 100)})`;
	}

	/** @param {Cell} cell */
	narrowed(cell) {
		return cell;
	}

	/**
	 * @param {Call} call
	 * @returns {Subject}
	 */
	subjectFor(call) {
		return { frame: this.chart.shape.frame[call.node], graph: this, call };
	}

	/** @param {Cell} cell */
	subjectOf({ box }) {
		return this.subjectFor(this.chart.whole(this.calls[box], this.pause));
	}

	/** @returns {Subject} */
	home() {
		return { frame: this.chart.shape.frame[0], graph: this };
	}

	/** @param {Subject} subject */
	placeOf({ call }) {
		const lane = this.lanes.find(({ thread }) => thread === call?.thread);
		if (!call || !lane) return null;
		const place = { ...this.extentOf(this.chart.spanOf(call)), row: lane.top + this.chart.shape.depth[call.node] };
		return place.width >= 0 && place.row <= lane.top + lane.rows ? place : null;
	}

	matches() {
		const { search, state } = this.app.model;
		return search ? this.matchesFor(this.chart, search, state.threads) : [];
	}

	/**
	 * @param {number} first
	 * @param {number} last
	 */
	matchesBeyond(first, last) {
		const { span } = this.app.model.selection;
		const { samples: { begin, end }, shape: { depth } } = this.chart;
		const lanes = new Map(this.lanes.map((lane) => [lane.thread, lane]));
		const beyond = [false, false];
		for (const { thread, node, from, to } of this.matches()) {
			if (begin[from] >= span.to || end[to - 1] <= span.from) continue;
			const row = (lanes.get(thread)?.top ?? 0) + depth[node];
			if (row < first || row > last) beyond[Number(row > last)] = true;
		}
		return beyond;
	}

	/** @param {Subject} subject */
	weigh({ call }) {
		const { model } = this.app;
		const sums = call ? this.chart.weigh(call, model.selection.span) : { total: model.whole, self: 0, waiting: 0 };
		return { total: { before: 0, after: sums.total }, self: { before: 0, after: sums.self }, waiting: sums.waiting, zoom: 0 };
	}

	/**
	 * The call one step away, for the arrow keys. Up and down cross into other lanes.
	 * @param {Subject} subject
	 * @param {string} key
	 */
	neighbour(subject, key) {
		const { cells, drawn } = this.pane;
		const at = this.placeOf(subject) ?? { x: 0, row: -1, width: drawn.width };
		const direction = key === "ArrowDown" || key === "ArrowRight" ? 1 : -1;
		const overlap = (/** @type {Cell} */ { x, width }) => Math.min(x + width, at.x + at.width) - Math.max(x, at.x);
		const sideways = at.row >= 0 && (key === "ArrowLeft" || key === "ArrowRight");
		/** @type {(cell: Cell) => number} Less is nearer; NaN is the wrong way. */
		const distance = sideways
			? (cell) => (cell.row === at.row && (cell.x - at.x) * direction > 0 && overlap(cell) < cell.width / 2 ? Math.abs(cell.x - at.x) : NaN)
			: (cell) => ((cell.row - at.row) * direction > 0 && overlap(cell) > 0 ? Math.abs(cell.row - at.row) - overlap(cell) / (2 * drawn.width) : NaN);
		let [best, least] = [-1, Infinity];
		cells.forEach((cell, i) => {
			if (distance(cell) < least) [best, least] = [i, distance(cell)];
		});
		if (best >= 0) return this.subjectOf(cells[best]);
		if (sideways) return null;
		// The next lane may lie past the rows that are drawn.
		const lane = this.lanes[this.lanes.findIndex(({ thread }) => thread === subject.call?.thread) + direction];
		if (!lane || (lane.top >= drawn.first && lane.top < drawn.last)) return null;
		this.pane.reveal(lane.top + 1, 0.1);
		this.pane.refresh();
		const cell = this.pane.cells.find(({ row }) => row === lane.top + 1);
		return cell ? this.subjectOf(cell) : null;
	}

	/** @param {Subject} subject */
	zoomFor({ call }) {
		return { span: call ? spanText(this.chart.spanOf(call), this.chart.samples.length) : "" };
	}

	/** @param {Subject} subject */
	zoomShowing({ call }) {
		if (!call) return null;
		const { span } = this.app.model.selection;
		const { from, to } = this.chart.spanOf(call);
		const depth = this.chart.shape.depth[call.node];
		const readable = (Math.max(to - from, 1) * this.pane.drawn.width) / READABLE_PIXELS;
		const deepened = this.lanes.some((lane) => lane.thread === call.thread && lane.rows < depth);
		if (deepened) this.wanted.set(call.thread, depth);
		if (from < span.to && to > span.from && span.to - span.from <= readable) return deepened ? {} : null;
		const half = Math.min(span.to - span.from, readable) / 2;
		return { span: spanText({ from: (from + to) / 2 - half, to: (from + to) / 2 + half }, this.chart.samples.length) };
	}

	/**
	 * @param {Subject | null} from
	 * @param {1 | -1} direction
	 */
	stepMatch(from, direction) {
		const calls = this.matches();
		const rank = new Map(this.lanes.map(({ thread }, i) => [thread, i]));
		const start = from?.call;
		const follows = (/** @type {Call} */ { thread, from: sample }) =>
			!start || ((rank.get(thread) ?? 0) - (rank.get(start.thread) ?? 0) || sample - start.from) * direction > 0;
		const call = (direction > 0 ? calls : [...calls].reverse()).find(follows);
		return call ? this.subjectFor(call) : null;
	}

	/** @param {Subject} subject */
	countMatches({ call }) {
		const calls = this.matches();
		return { count: calls.length, number: calls.findIndex(({ from }) => from === call?.from) + 1, more: false };
	}
}
