// The strip above the graph: activity over time, a row for each thread, and the
// span that is chosen.

import { bothOf, peakOf, stacksByState, stacksWhere } from "../model/activity.js";
import { drawAxis } from "../draw/axis.js";
import { button, html, setPressed } from "../draw/dom.js";
import { formatCount, formatPercent, formatThread } from "../model/format.js";
import { listenForBrush, scaleSpan, shiftSpan } from "./gestures.js";
import { Later } from "../draw/later.js";
import { remember } from "../model/model.js";
import { Rows } from "../draw/rows.js";
import { SpanBar } from "./spanbar.js";
import { COLUMN_WIDTH, drawActivity, levelsOf } from "../draw/strip.js";
import { stacksOfSubject } from "./subjects.js";

/** @import { App } from "./app.js" */
/** @import { Samples, Span, Thread } from "../model/samples.js" */
/** @import { Shape } from "../model/shape.js" */
/** @import { Levels, Marks } from "../draw/strip.js" */

/** In pixels, as in timeline.css. */
const THREAD_ROW = 20;
/** The rows of threads share one scale, which the busiest few set. */
const SCALE_THREADS = 8;

export class Timeline {
	/**
	 * @param {App} app
	 * @param {Samples} samples
	 */
	constructor(app, samples) {
		this.app = app;
		this.samples = samples;
		/** @type {(shape: Shape, columns: number) => { marks: Marks, levels: Map<string, Levels> }} */
		const cache = (shape) => ({ marks: stacksByState(shape), levels: new Map() });
		this.cacheFor = remember(cache);
		const { running } = stacksByState(app.model.shape);
		this.weights = new Map(samples.threads.map((thread) => {
			const sums = { running: 0, all: 0 };
			for (let i = thread.from; i < thread.to; i++) {
				sums.all += samples.weight[i];
				if (running[samples.stack[i]]) sums.running += samples.weight[i];
			}
			return [thread, sums];
		}));
		/** The busiest first. */
		this.threads = [...this.weights].sort((a, b) => b[1].running - a[1].running).map(([thread]) => thread);
		/** @type {{ marks: Marks, matches: boolean } | null} */
		this.lit = null;
		/** @type {unknown[]} What that was worked out for. */
		this.litFor = [];
		this.later = new Later();
		/** The thread that the keys are on; -1 for the overview. */
		this.cursor = -1;
		this.width = 0;
		/** @type {unknown[]} What the rows were last drawn for. */
		this.drawnFor = [];

		this.bar = new SpanBar(app, samples);
		this.axis = html("div", { class: "pep-axis", "aria-hidden": "true" });
		this.overview = html("canvas");
		this.all = button("All threads", { tabindex: -1 }, () => app.go({ threads: "" }));
		this.list = html("div");
		/** @type {Map<Thread, HTMLCanvasElement>} Of the rows in the window. */
		this.canvases = new Map();
		this.scroller = html("div", { class: "pep-threads", tabindex: -1 });
		this.rows = new Rows(this.scroller, this.list, { row: THREAD_ROW, heading: 0 }, () => this.drawThreads());
		this.brushes = html("div", { class: "pep-brushes" });
		this.strip = html("div", { class: "pep-strip", tabindex: 0, role: "group", "aria-label": "Time line" },
			this.axis, html("div", { class: "pep-overview" }, this.all, html("div", {}, this.overview)), this.scroller, this.brushes);
		this.element = html("div", { class: "pep-timeline" }, this.bar.element, this.strip);
		listenForBrush(app, this.strip, this.axis, (span) => this.drawBrushes(span));
		this.overview.addEventListener("click", ({ offsetX }) => {
			const { from, to } = app.model.selection.span;
			const time = (offsetX / this.width) * samples.length;
			if (time < from || time > to) this.bar.clear();
		});
	}

	/** The threads that count, in the order of the rows. */
	picked() {
		const threads = new Set(this.app.model.selection.threads);
		return this.threads.filter((thread) => threads.has(thread));
	}

	/**
	 * @param {Thread} thread
	 * @param {boolean} add Whether the others that are picked stay so.
	 */
	pick(thread, add) {
		const { hasThreads, threads } = this.app.model.selection;
		const picked = hasThreads ? threads : [];
		const others = add ? picked.filter((other) => other !== thread) : [];
		const undoes = picked.includes(thread) && (add || picked.length === 1);
		this.app.go({ threads: (undoes ? others : [...others, thread]).map(({ key }) => key).join() });
	}

	/**
	 * @param {KeyboardEvent} event
	 * @returns {boolean} Whether the key was the time line's.
	 */
	handleKey({ key, shiftKey }) {
		const { app, threads } = this;
		const direction = key === "ArrowRight" || key === "ArrowDown" ? 1 : -1;
		if (key === "ArrowLeft" || key === "ArrowRight") {
			if (!app.model.selection.hasSpan) scaleSpan(app, 0.1, direction > 0 ? 0 : 1);
			else if (shiftKey) scaleSpan(app, 1.25 ** direction, 0);
			else shiftSpan(app, direction / 2);
		} else if (key === "ArrowUp" || key === "ArrowDown") {
			this.cursor = threads.length > 1 ? Math.min(Math.max(this.cursor + direction, -1), threads.length - 1) : -1;
			if (this.cursor >= 0 && !app.model.state.rows) app.go({ rows: true });
			this.rows.reveal(Math.max(this.cursor, 0));
			this.drawThreads();
		} else if (key === "Enter" || key === " ") {
			if (this.cursor < 0) app.go({ threads: "" });
			else this.pick(threads[this.cursor], key === " ");
		} else {
			return false;
		}
		return true;
	}

	get cache() {
		return this.cacheFor(this.app.model.shape, Math.max(Math.round(this.width / COLUMN_WIDTH), 1));
	}

	/** @param {Thread[]} threads */
	levelsFor(threads) {
		const { marks, levels } = this.cache;
		const key = threads.map(({ from }) => from).join();
		const found = levels.get(key) ?? levelsOf(this.samples, threads, marks, Math.max(Math.round(this.width / COLUMN_WIDTH), 1));
		levels.set(key, found);
		return found;
	}

	/** @param {Thread[]} threads */
	peakFor(threads) {
		const { running, waiting } = this.levelsFor(threads);
		return peakOf(running) || peakOf(waiting) || 1;
	}

	/**
	 * @param {HTMLCanvasElement} canvas
	 * @param {number} height
	 * @param {Thread[]} threads
	 * @param {number} peak
	 */
	drawRow(canvas, height, threads, peak) {
		const all = this.levelsFor(threads);
		const lit = this.lit && levelsOf(this.samples, threads, this.lit.marks, all.running.length);
		drawActivity(canvas, { width: this.width, height }, this.app.colors, { all, peak, lit, matches: this.lit?.matches ?? false });
	}

	drawThreads() {
		const { model } = this.app;
		if (!model.state.rows) return;
		const picked = new Set(model.selection.hasThreads ? model.selection.threads : []);
		this.canvases.clear();
		this.list.replaceChildren(...this.rows.shown(this.threads).map((thread, i) => {
			const { running = 0, all = 0 } = this.weights.get(thread) ?? {};
			const canvas = html("canvas");
			const title = `${formatThread(thread)}: ${formatCount(model, all)}, ${formatPercent(all, model.original.after)}` +
				(running < all ? `; ${formatPercent(all - running, all)} of it waiting` : "");
			const row = html("div", { class: "pep-thread", role: "button", title },
				html("p", {}, html("span", {}, thread.name), html("i", {}, ` ${thread.tid}`)), html("div", {}, canvas));
			setPressed(row, picked.has(thread));
			row.classList.toggle("pep-current", this.rows.first + i === this.cursor);
			row.addEventListener("click", (event) => this.pick(thread, event.shiftKey || event.ctrlKey || event.metaKey));
			this.canvases.set(thread, canvas);
			return row;
		}));
		this.paintThreads();
	}

	paintThreads() {
		if (!this.app.model.state.rows) return;
		const peak = Math.max(...this.threads.slice(0, SCALE_THREADS).map((thread) => this.peakFor([thread])));
		for (const [thread, canvas] of this.canvases) this.drawRow(canvas, THREAD_ROW - 4, [thread], peak);
	}

	paintOverview() {
		const { state, selection } = this.app.model;
		// Above the rows, it is labelled as all threads.
		const { threads } = state.rows ? this.samples : selection;
		this.drawRow(this.overview, this.overview.parentElement?.clientHeight ?? 0, threads, this.peakFor(threads));
	}

	/** @param {Span | null} span */
	drawBrushes(span) {
		const { length } = this.samples;
		const { selection, state } = this.app.model;
		/** @type {(name: string, part: Span) => HTMLElement} */
		const brush = (name, { from, to }) => {
			const element = html("div", { class: name });
			element.style.left = `${(100 * from) / length}%`;
			element.style.width = `${(100 * (to - from)) / length}%`;
			return element;
		};
		this.brushes.replaceChildren(...(span ? [brush("pep-brush", span)] : []),
			...(state.versus === "rest" ? [] : selection.baseline).map((part) => brush("pep-baseline", part)));
	}

	update() {
		const { model: { state, selection, shape }, colors } = this.app;
		this.element.classList.toggle("pep-open", state.rows);
		this.element.classList.toggle("pep-picked", selection.hasThreads);
		setPressed(this.all, !selection.hasThreads);
		this.bar.update();
		this.width = this.axis.clientWidth;
		this.list.style.cssText = `--indent:${this.axis.offsetLeft}px;--width:${this.width}px`;
		this.drawBrushes(selection.hasSpan ? selection.span : null);
		const basis = [shape, colors, state.threads, state.rows, this.width, this.strip.clientHeight];
		const [edited, ...others] = basis.map((part, i) => part !== this.drawnFor[i]);
		const rebuilds = others.includes(true);
		if (!this.width || !(edited || rebuilds)) return;
		if (edited) [this.lit, this.litFor] = [null, []];
		if (rebuilds) drawAxis(this.axis, { from: 0, to: this.samples.length }, this.width);
		this.paintOverview();
		if (rebuilds && state.rows) this.rows.setCount(this.threads.length);
		else this.paintThreads();
		this.drawnFor = [...basis.slice(0, -1), this.strip.clientHeight];
	}

	/** Lights up when the frame in hand ran, or else the matches of the search. */
	light() {
		this.later.run(() => {
			const { model, hovered, subject, showsSelection } = this.app;
			const { shape, search } = model;
			const named = model.profile.frames[subject.frame].id !== "";
			const matches = search !== null && !(named && (hovered || (showsSelection && !search.matches[subject.frame])));
			const basis = matches ? [shape, search] : named ? [shape, subject.frame, subject.graph, subject.box, subject.call?.node, model.views[0]] : [];
			if (basis.length === this.litFor.length && basis.every((part, i) => part === this.litFor[i])) return;
			this.litFor = basis;
			const stacks = matches ? stacksWhere(shape, (node) => search.outermost[node]) : named && stacksOfSubject(model, subject);
			const { running, waiting } = this.cache.marks;
			this.lit = stacks ? { marks: { running: bothOf(running, stacks), waiting: bothOf(waiting, stacks) }, matches } : null;
			if (!this.width) return;
			// The rows themselves stay: a click on one that is replaced midway is lost.
			this.paintOverview();
			this.paintThreads();
		});
	}
}
