// What the keys do. The help, the menu and the buttons come from these tables.

import { VIEWS, ordersOf } from "../model/state.js";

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
	const { profile, state } = app.model;
	if (profile.differential) app.go({ widths: state.widths === "after" ? "before" : "after" }, { replace: true });
}

/** @type {{ keys: string[], shown?: string[], hint: string, run: (app: App, key: string) => void }[]} */
export const COMMANDS = [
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
			app.stepMatch(key === "n" ? 1 : -1);
			app.focusGraph();
		},
	},
	{ keys: ["1", "2", "3", "4"], hint: "Switch view", run: (app, key) => app.showView(VIEWS[Number(key) - 1]) },
	{
		keys: ["o"],
		hint: "Change the order",
		run: (app) => app.go({ order: nextOf(ordersOf(app.model.profile), app.model.state.order) }, { replace: true }),
	},
	{ keys: ["b"], hint: "Widths of before or after", run: swapWidths },
	...ACTIONS.map(({ key, hint, run }) => ({
		keys: [key],
		hint,
		run: (/** @type {App} */ app) => app.withSubject(run),
	})),
	{ keys: ["u"], hint: "Undo a hide or a drop", run: (app) => app.undo() },
	{ keys: ["?"], hint: "This help", run: (app) => app.popups.toggleHelp() },
];

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key was ours.
 */
function keyInField(app, { key, shiftKey }) {
	if (key === "Enter") app.stepMatch(shiftKey ? -1 : 1);
	if (key === "Escape") app.go({ search: "" }, { replace: true });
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
	if (control || altKey) return false;
	if (key === "Escape" && app.popups.close()) return true;
	if (target === search.input) return keyInField(app, event);
	if (key === "Enter" && (target instanceof HTMLButtonElement || target instanceof SVGAElement)) return false;

	const command = COMMANDS.find(({ keys }) => keys.includes(key));
	if (command && key !== "?") app.popups.close();
	command?.run(app, key);
	return command !== undefined;
}
