// Choosing a span of time: by dragging on the time line, by zooming and panning in
// the time order view, and from the keyboard.

import { roundSpan, spanText } from "../model/selection.js";

/** @import { App } from "./app.js" */
/** @import { Lanes } from "../draw/lanes.js" */
/** @import { Span } from "../model/samples.js" */

const DRAG_PIXELS = 4;
const EDGE_PIXELS = 5;
/** If a change took longer, the graph follows a drag only when it pauses. */
const LIVE_MS = 30;
const PAUSE_MS = 120;
const SHORTEST_SPAN = 1000;

/**
 * @param {App} app
 * @param {Span} span
 * @param {string} gesture
 */
function chooseSpan(app, span, gesture) {
	app.go({ span: spanText(roundSpan(span), app.model.profile.samples?.length ?? 0) }, gesture);
}

/**
 * @param {App} app
 * @param {number} factor Of the span's length.
 * @param {number} at The share of the span that stays in place.
 */
export function scaleSpan(app, factor, at = 0.5) {
	const { from, to } = app.model.selection.span;
	const [length, fixed] = [Math.max((to - from) * factor, SHORTEST_SPAN), from + (to - from) * at];
	chooseSpan(app, { from: fixed - length * at, to: fixed + length * (1 - at) }, "pan");
}

/**
 * @param {App} app
 * @param {number} share Of the span's length.
 */
export function shiftSpan(app, share) {
	const { from, to } = app.model.selection.span;
	chooseSpan(app, { from: from + (to - from) * share, to: to + (to - from) * share }, "pan");
}

/**
 * Calls back for each move of a drag, and swallows the click at its end.
 * @param {HTMLElement} element
 * @param {(start: PointerEvent) => ((event: PointerEvent, ended: boolean) => void) | null} begin
 */
function listenForDrags(element, begin) {
	let dragged = false;
	element.addEventListener("click", (event) => dragged && event.stopImmediatePropagation(), { capture: true });
	element.addEventListener("pointerdown", (start) => {
		const follow = start.button === 0 && start.isPrimary ? begin(start) : null;
		const listening = new AbortController();
		dragged = false;
		if (!follow) return;
		let last = start;
		/** @param {PointerEvent} event */
		const handle = (event) => {
			if (event.type !== "pointercancel") last = event;
			if (event.type !== "pointermove") listening.abort();
			else if (!dragged && (dragged = Math.abs(event.clientX - start.clientX) >= DRAG_PIXELS)) element.setPointerCapture(event.pointerId);
			if (dragged) follow(last, event.type !== "pointermove");
		};
		for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"]))
			window.addEventListener(type, handle, { signal: listening.signal });
	});
}

/**
 * A drag chooses a span; from an edge of the span it moves that edge, and with
 * Shift it moves the whole span.
 * @param {App} app
 * @param {HTMLElement} element
 * @param {HTMLElement} ruler As wide as the recording is long.
 * @param {(span: Span) => void} preview
 */
export function listenForBrush(app, element, ruler, preview) {
	let [cost, drags] = [0, 0];
	listenForDrags(element, (start) => {
		const { left, width } = ruler.getBoundingClientRect();
		const { profile, selection: { span, hasSpan } } = app.model;
		const length = profile.samples?.length ?? 0;
		const timeOf = (/** @type {PointerEvent} */ { clientX }) => Math.min(Math.max((clientX - left) / width, 0), 1) * length;
		const grabs = (/** @type {number} */ time) => hasSpan && Math.abs(time - timeOf(start)) * width <= EDGE_PIXELS * length;
		const anchor = grabs(span.to) ? span.from : grabs(span.from) ? span.to : timeOf(start);
		const gesture = `drag ${++drags}`;
		let timer = 0;
		if (start.clientX < left - EDGE_PIXELS || start.clientX > left + width + EDGE_PIXELS) return null;
		return (event, ended) => {
			const [time, shift] = [timeOf(event), timeOf(event) - timeOf(start)];
			const chosen = start.shiftKey && hasSpan
				? { from: span.from + shift, to: span.to + shift }
				: { from: Math.min(anchor, time), to: Math.max(anchor, time) };
			const apply = () => {
				const began = performance.now();
				if (chosen.to > chosen.from) chooseSpan(app, chosen, gesture);
				cost = performance.now() - began;
			};
			clearTimeout(timer);
			preview(chosen);
			if (ended || (cost && cost < LIVE_MS)) apply();
			else timer = setTimeout(apply, cost ? PAUSE_MS + cost : PAUSE_MS / 4);
		};
	});
}

/**
 * A drag or a sideways wheel pans. The wheel with Ctrl zooms, as a pinch does.
 * @param {App} app
 * @param {Lanes} lanes
 */
export function listenForPans(app, { pane: { sheet } }) {
	listenForDrags(sheet, (start) => {
		const { from, to } = app.model.selection.span;
		return ({ clientX }) => {
			const shift = ((start.clientX - clientX) / sheet.clientWidth) * (to - from);
			app.go({ span: spanText({ from: from + shift, to: to + shift }, app.model.profile.samples?.length ?? 0) }, "pan");
		};
	});
	sheet.addEventListener("wheel", (event) => {
		const { left, width } = sheet.getBoundingClientRect();
		const pixels = event.deltaMode ? 16 : 1;
		const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
		if (event.ctrlKey || event.metaKey)
			scaleSpan(app, 2 ** Math.max(Math.min((event.deltaY * pixels) / 100, 0.5), -0.5), (event.clientX - left) / width);
		else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) shiftSpan(app, (sideways * pixels) / width);
		else return;
		event.preventDefault();
	}, { passive: false });
}
