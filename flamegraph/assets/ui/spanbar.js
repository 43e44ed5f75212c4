// The line above the time line: its threads, the chosen span and its comparison.

import { button, html, setPressed } from "../draw/dom.js";
import { formatDuration, formatSpan, formatThread } from "../model/format.js";

/** @import { App } from "./app.js" */
/** @import { Samples } from "../model/samples.js" */

export class SpanBar {
	/**
	 * @param {App} app
	 * @param {Samples} samples
	 */
	constructor(app, { threads }) {
		this.app = app;
		this.toggle = button(`${threads.length.toLocaleString("en-US")} threads`,
			{ class: "pep-disclose", title: "A row for each thread (T)" }, () => this.toggleRows());
		this.toggle.hidden = threads.length < 2;
		this.picked = button("", { class: "pep-chip", title: "Show all threads" }, () => app.go({ threads: "" }));
		this.span = button("", { class: "pep-chip pep-span", title: "Show the whole recording" }, () => this.clear());
		this.hint = html("span", { class: "pep-hint", role: "status" });
		this.rest = button("Compare with the rest", { title: "Compare with the rest (x)" }, () => this.compare(true));
		this.other = button("with another span", { title: "Compare another span with this one (X)" }, () => this.compare(false));
		this.comparisons = html("div", { class: "pep-compare" }, this.rest, this.other);
		this.element = html("div", { class: "pep-spanbar" }, this.toggle, this.picked, this.span, this.hint, this.comparisons);
	}

	toggleRows() {
		if (!this.toggle.hidden) this.app.go({ rows: !this.app.model.state.rows });
	}

	clear() {
		if (this.app.model.chart) this.app.resetZoom();
		else this.app.go({ span: "", versus: "" });
	}

	/**
	 * Turns a comparison on or off. For another span, the chosen one becomes
	 * "before", and the next one that is chosen "after".
	 * @param {boolean} withRest
	 */
	compare(withRest) {
		const { state: { span, versus, view }, selection } = this.app.model;
		const off = withRest ? versus === "rest" : versus !== "" && versus !== "rest";
		if (!selection.hasSpan) return;
		this.app.go({ versus: off ? "" : withRest ? "rest" : span, view: view === "time" ? "top-down" : view });
	}

	hintText() {
		const { hasSpan, compares, baseline, scale } = this.app.model.selection;
		if (!hasSpan) return "Drag to choose a span";
		if (!compares) return baseline.length ? "Now choose the span to compare with this one" : "";
		const before = this.app.model.state.versus === "rest" ? "the rest" : formatSpan(baseline[0]);
		return `is after; ${before} is before${Math.abs(scale - 1) > 1e-6 ? ", scaled to the same length" : ""}`;
	}

	update() {
		const { state, selection: { hasSpan, hasThreads, span, threads, baseline } } = this.app.model;
		this.toggle.setAttribute("aria-expanded", String(state.rows));
		this.picked.hidden = !hasThreads;
		this.picked.textContent = `${threads.length > 1 ? `${threads.length} picked` : formatThread(threads[0])} \u00d7`;
		this.span.hidden = this.comparisons.hidden = !hasSpan;
		this.span.textContent = `${formatSpan(span)} (${formatDuration(span.to - span.from)}) \u00d7`;
		this.hint.textContent = this.hint.title = this.hintText();
		setPressed(this.rest, baseline.length > 0 && state.versus === "rest");
		setPressed(this.other, baseline.length > 0 && state.versus !== "rest");
	}
}
