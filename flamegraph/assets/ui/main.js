// Starts the viewer, which takes the place of the static picture on a screen.

import { App } from "./app.js";
import { Colors } from "../draw/colors.js";
import { handleKey } from "./commands.js";
import { readProfile } from "../model/data.js";
import { html, setAttributes, svg } from "../draw/dom.js";
import { Later } from "../draw/later.js";
import { readSettings } from "../model/settings.js";

/**
 * Print shows what the screen does: the viewer keeps its size, and is scaled to
 * the page.
 * @param {Element} root
 * @param {SVGForeignObjectElement} holder
 * @param {(printing: boolean) => void} repaint
 */
function listenForPrint(root, holder, repaint) {
	window.addEventListener("beforeprint", () => {
		const { width, height } = holder.getBoundingClientRect();
		setAttributes(holder, { width, height });
		setAttributes(root, { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "xMidYMin" });
		repaint(true);
	});
	window.addEventListener("afterprint", () => {
		setAttributes(holder, { width: "100%", height: "100%" });
		root.removeAttribute("viewBox");
		repaint(false);
	});
}

/** @param {Element} root */
function start(root) {
	const metadata = /** @type {Element} */ (root.querySelector("metadata"));
	const settings = readSettings(metadata);
	const darkness = window.matchMedia("screen and (prefers-color-scheme: dark)");
	// Without this, a phone lays the page out 980 pixels wide and shrinks it.
	const viewport = html("meta", { name: "viewport", content: "width=device-width, initial-scale=1" });
	const holder = svg("foreignObject", { width: "100%", height: "100%" }, viewport);
	const profile = readProfile(metadata);
	// Before the picture arrives, which the browser would copy into it.
	root.querySelector(".pep-scroller")?.remove();
	root.prepend(holder);
	root.removeAttribute("viewBox");
	root.classList.add("pep-live");
	document.title = settings.title;

	const app = new App(profile, settings, darkness.matches, root.getBoundingClientRect());
	const repaint = (printing = false) => {
		app.colors = new Colors(settings, darkness.matches && !printing);
		app.show(app.model.state);
	};
	holder.append(app.element);
	app.measure();
	app.load(false);
	// Only now do the controls have their full height.
	if (app.element.classList.contains("pep-short")) app.resize();
	// The first frame that is pointed at or opened would otherwise wait for these.
	new Later().run(() => {
		if (app.model.chart) return;
		app.model.tree.functions();
		app.model.shape.heights();
	});

	document.addEventListener("keydown", (event) => {
		if (handleKey(app, event)) event.preventDefault();
	});
	window.addEventListener("popstate", () => app.load(true));
	window.addEventListener("resize", () => app.resize());
	darkness.addEventListener("change", () => repaint());
	listenForPrint(root, holder, repaint);
}

// Pasted into a web page, the graph stays static: keys and URL are not ours.
if (document.documentElement.classList.contains("pep")) start(document.documentElement);
