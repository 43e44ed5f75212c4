// What the keys do. The help, the menu and the buttons come from these tables.

import { scaleSpan, shiftSpan } from "./gestures.js";
import { ordersOf, viewsOf } from "../model/state.js";

/** @import { App } from "./app.js" */

/**
 * What can be done to the frame in hand.
 * @type {{ key: string, label: string, hint: string, run: (app: App, frame: number) => void }[]}
 */
export const ACTIONS = [
	{ key: "c", label: "Copy name", hint: "Copy the full name", run: (app, frame) => app.details.copy(frame) },
	{ key: "f", label: "Callers", hint: "Show its callers and callees", run: (app, frame) => app.showFunction(frame) },
	{ key: "h", label: "Hide", hint: "Hide it; its callers keep the weight", run: (app, frame) => app.edit("hide", frame) },
	{ key: "d", label: "Drop", hint: "Drop the stacks that hold it", run: (app, frame) => app.edit("drop", frame) },
];

/**
 * @template T
 * @param {T[]} values
 * @param {T} current
 */
function nextOf(values, current) {
	return values[(values.indexOf(current) + 1) % values.length];
}

/** @param {App} app */
function swapWidths(app) {
	const { differential, side } = app.model;
	if (differential) app.go({ widths: side === "after" ? "before" : "after" });
}

/**
 * @typedef {object} Command
 * @property {string[]} keys
 * @property {string[]} [shown] The keys as the help shows them.
 * @property {string} hint
 * @property {"timeline" | "source"} [needs] A part that only some profiles have.
 * @property {(app: App, key: string) => void} run
 */

/** @type {Command[]} */
const COMMANDS = [
	{
		keys: ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"],
		shown: ["\u2190", "\u2192", "\u2191", "\u2193"],
		hint: "Move between frames",
		run: (app, key) => app.move(key),
	},
	{ keys: ["Enter"], hint: "Zoom in, as a click does", run: (app) => app.activate() },
	{ keys: ["Escape"], shown: ["Esc"], hint: "Undo a zoom, as Back does", run: (app) => app.escape() },
	{ keys: ["0"], hint: "Reset zoom", run: (app) => app.resetZoom() },
	{ keys: ["/"], hint: "Search (Alt+C: case, Alt+R: regex)", run: (app) => app.toolbar.search.focus() },
	{
		keys: ["n", "N"],
		hint: "Next and previous match",
		run: (app, key) => {
			app.matches.step(key === "n" ? 1 : -1);
			app.focusGraph();
		},
	},
	{
		keys: ["1", "2", "3", "4", "5"],
		shown: ["1", "2", "\u2026"],
		hint: "Switch view",
		run: (app, key) => app.showView(viewsOf(app.model.profile)[Number(key) - 1]),
	},
	{
		keys: ["o"],
		hint: "Change the order",
		run: (app) => app.go({ order: nextOf(ordersOf(app.model.profile), app.model.state.order) }),
	},
	{ keys: ["b"], hint: "Widths of before or after", run: swapWidths },
	...ACTIONS.map(({ key, hint, run }) => ({
		keys: [key],
		hint,
		run: (/** @type {App} */ app) => app.withSubject(run),
	})),
	{ keys: ["u"], hint: "Undo a hide or a drop", run: (app) => app.undo() },
	{ keys: ["s"], hint: "Show its source", needs: "source", run: (app) => app.source?.toggle() },
	{
		keys: ["t"],
		hint: "Go to the time line. There \u2190 \u2192 choose and move a span, with Shift its end; " +
			"\u2191 \u2193 go to a thread, Enter picks it and Space adds it",
		needs: "timeline",
		run: (app) => (document.activeElement === app.timeline?.strip ? app.focusGraph() : app.timeline?.strip.focus()),
	},
	{ keys: ["T"], hint: "A row for each thread", needs: "timeline", run: (app) => app.timeline?.bar.toggleRows() },
	{
		keys: ["+", "=", "-"],
		shown: ["+", "-"],
		hint: "Shorten or lengthen the span, as Ctrl and the wheel do in time order",
		needs: "timeline",
		run: (app, key) => scaleSpan(app, key === "-" ? 2 : 0.5),
	},
	{ keys: ["[", "]"], hint: "Move the span", needs: "timeline", run: (app, key) => shiftSpan(app, key === "]" ? 0.25 : -0.25) },
	{
		keys: ["x", "X"],
		hint: "Compare the span with the rest, or with the next one chosen",
		needs: "timeline",
		run: (app, key) => app.timeline?.bar.compare(key === "x"),
	},
	{ keys: ["?"], hint: "This help", run: (app) => app.popups.toggleHelp() },
];

/** @param {App} app */
export function commandsOf(app) {
	return COMMANDS.filter(({ needs }) => !needs || app[needs]);
}

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key was ours.
 */
function keyInField(app, { key, shiftKey }) {
	if (key === "Enter") app.matches.step(shiftKey ? -1 : 1);
	if (key === "Escape") app.go({ search: "" });
	if (key === "Escape" || key === "ArrowDown") app.focusGraph();
	return ["Enter", "Escape", "ArrowDown"].includes(key);
}

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key was ours.
 */
export function handleKey(app, event) {
	const { key, code, target, altKey } = event;
	const { search } = app.toolbar;
	const control = event.ctrlKey || event.metaKey;
	if (altKey && !control && (code === "KeyC" || code === "KeyR")) {
		search.toggle(code === "KeyC" ? "case" : "regex");
		return true;
	}
	// The browser's own search cannot find what is not drawn.
	if (control && key === "f") {
		search.focus();
		return true;
	}
	// AltGr, which some keyboards need for "[", comes as Ctrl and Alt together.
	if ((control || altKey) && !event.getModifierState("AltGraph")) return false;
	if (app.popups.handleKey(key)) return true;
	if (app.popups.open && (key.startsWith("Arrow") || key === "Enter")) return false;
	if (target === search.input) return keyInField(app, event);
	if (key === "Enter" && (target instanceof HTMLButtonElement || target instanceof SVGAElement)) return false;
	if (target instanceof Node && app.timeline?.strip.contains(target) && app.timeline.handleKey(event)) return true;
	if (target === app.source?.lines && key.startsWith("Arrow")) return false;
	if (!app.stage.graphs.length && ["PageUp", "PageDown", "Home", "End"].includes(key)) {
		app.move(key);
		return true;
	}

	const command = commandsOf(app).find(({ keys }) => keys.includes(key));
	if (command && key !== "?") app.popups.close();
	command?.run(app, key);
	return command !== undefined;
}
