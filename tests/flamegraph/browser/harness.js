// What the browser tests share. Every test also checks that the page logs
// nothing, opens no dialog and loads nothing but its own file.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { pathToFileURL } = require("node:url");
const { isDeepStrictEqual } = require("node:util");
const { findChromium, launchChromium } = require("./chromium.js");
const { findFirefox, launchFirefox } = require("./firefox.js");

const ROOT = path.resolve(__dirname, "../../..");
const BIN = process.env.BIN ?? path.join(ROOT, "build/bin");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "pep-browser-"));
const IN_FIREFOX = process.env.TEST_BROWSER === "firefox";
let browser;
let files = 0;

after(async () => {
	await browser?.close();
	fs.rmSync(folder, { recursive: true });
});

/** Writes a scratch file and returns its path. */
function scratch(extension, content) {
	const file = path.join(folder, `${++files}.${extension}`);
	fs.writeFileSync(file, content);
	return file;
}

/** Runs flamegraph and returns the path of the SVG. */
function draw(input, ...options) {
	return scratch("svg", execFileSync(path.join(BIN, "flamegraph"), ["-q", ...options], { input, maxBuffer: 1 << 28 }));
}

/** The boxes under a selector, with what a reader sees of each. */
function boxesIn(page, selector) {
	// Not $$eval: Playwright's own :has() takes minutes on a large page.
	return page.evaluate((query) => [...document.querySelectorAll(query)].map((group) => {
		const rect = group.querySelector("rect");
		return {
			tooltip: group.querySelector("title").textContent,
			label: group.querySelector("text")?.textContent ?? "",
			ink: group.querySelector("text")?.getAttribute("fill") ?? "#000",
			italic: group.querySelector("[font-style]") !== null,
			mark: group.querySelector("path") !== null,
			fill: rect.getAttribute("fill"),
			x: Number(rect.getAttribute("x")),
			y: Number(rect.getAttribute("y")),
			width: Number(rect.getAttribute("width")),
		};
	}), `${selector} g:has(> title)`);
}

/** A page with the viewer, and the things that a reader does there. */
class Viewer {
	constructor(page) {
		this.page = page;
	}

	async open(input, ...options) {
		this.url = pathToFileURL(draw(input, ...options)).href;
		await this.page.goto(this.url);
	}

	/** Loads the same graph afresh, at another fragment. */
	async visit(fragment) {
		await this.page.goto(`${this.url}#${fragment}`);
		await this.page.reload();
	}

	boxes(pane = ".pep-pane") {
		return boxesIn(this.page, pane);
	}

	staticBoxes() {
		return boxesIn(this.page, ".pep-static");
	}

	/** The names of the boxes, in byte order. */
	async names(pane) {
		return (await this.boxes(pane)).map(({ tooltip }) => tooltip.slice(0, tooltip.lastIndexOf(" ("))).sort();
	}

	async tooltips(pane) {
		return (await this.boxes(pane)).map(({ tooltip }) => tooltip).sort();
	}

	async box(name) {
		return (await this.boxes()).find(({ tooltip }) => tooltip.startsWith(`${name} (`));
	}

	/** Where the first box of that name is in the window, with its middle as x and y. */
	placeOf(name, pane = ".pep-pane") {
		return this.page.$$eval(`${pane} g > title`, (titles, start) => {
			const title = titles.find(({ textContent }) => textContent.startsWith(start));
			const { left, top, width, height } = title.nextSibling.getBoundingClientRect();
			return { x: left + width / 2, y: top + height / 2, left, width };
		}, `${name} (`);
	}

	async hover(name, pane) {
		const { x, y } = await this.placeOf(name, pane);
		await this.page.mouse.move(x, y);
	}

	async click(name, { pane, button = "left" } = {}) {
		await this.hover(name, pane);
		await this.page.mouse.down({ button });
		await this.page.mouse.up({ button });
	}

	async press(...keys) {
		for (const key of keys) await this.page.keyboard.press(key);
	}

	button(name) {
		return this.page.getByRole("button", { name, exact: true });
	}

	async search(text) {
		await this.page.getByRole("textbox").fill(text);
		return this.text("#matched");
	}

	async text(selector) {
		return (await this.page.locator(`.pep-app ${selector}`).allTextContents()).join(" | ");
	}

	/** The name in the bar under the graph. */
	subject() {
		return this.text(".pep-name");
	}

	figures() {
		return this.text(".pep-figure");
	}

	/** The choices that the address holds. */
	async fragment() {
		return Object.fromEntries(new URLSearchParams(await this.page.evaluate(() => location.hash.slice(1))));
	}

	/** Waits until `read` gives what is expected, for what the page does after a delay. */
	async eventually(read, expected) {
		for (const end = Date.now() + 20000; Date.now() < end && !isDeepStrictEqual(await read(), expected);) await sleep(20);
		assert.deepEqual(await read(), expected);
	}

	/** The browser's Back. */
	async back() {
		await this.page.evaluate(() => new Promise((resolve) => {
			addEventListener("popstate", () => resolve(), { once: true });
			history.back();
		}));
	}

	/** Opens a web page of this text. */
	async embed(markup) {
		await this.page.goto(pathToFileURL(scratch("html", `<!doctype html>${markup}`)).href);
	}

	/** The cells of the table, row by row. */
	rows() {
		return this.page.$$eval("tbody tr", (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
	}
}

/**
 * A test whose body gets a Viewer. `options` are those of a Playwright context, and
 * `chromiumOnly` for a test that needs what Playwright cannot do in Firefox.
 */
function viewerTest(name, body, { chromiumOnly = false, ...options } = {}) {
	const [find, launch, program] = IN_FIREFOX ? [findFirefox, launchFirefox, "firefox"] : [findChromium, launchChromium, "chromium"];
	if (IN_FIREFOX && chromiumOnly) return;
	test(name, { skip: !find() && `${program} is not installed` }, async () => {
		browser ??= await launch();
		const context = await browser.newContext({ viewport: { width: 1200, height: 800 }, ...options });
		const page = await context.newPage();
		const complaints = [];
		page.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT_MS ?? 60000));
		// The browser's own notice, in a frame that is sandboxed on purpose.
		page.on("console", (message) => message.text().startsWith("Blocked script execution") || complaints.push(message.text()));
		page.on("pageerror", (error) => complaints.push(error.stack));
		page.on("dialog", (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
		page.on("request", (request) => {
			if (!request.url().startsWith(pathToFileURL(folder).href)) complaints.push(`request: ${request.url()}`);
		});
		try {
			await body(new Viewer(page));
			assert.deepEqual(complaints, []);
		} finally {
			await context.close();
		}
	});
}

/** The stacks that most tests draw: 100 samples. */
const STACKS = `main 10
main;load;parse 20
main;load;parse;malloc 10
main;save 15
main;save;encode;malloc 5
main;save;write 40
`;

module.exports = { BIN, ROOT, STACKS, draw, scratch, viewerTest };
