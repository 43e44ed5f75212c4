// Times the viewer in headless Chromium, and prints the medians as JSON.
//
//     node viewer.js RUNS NAME=FILE.svg...
//
// The file named "inferno" is that program's; the others are ours.
//
// Each time runs from the input to the end of the frame that shows its result.
// "cpu" is the part of it that the page's main thread ran for.
"use strict";

const { pathToFileURL } = require("node:url");
const { launchChromium } = require("../flamegraph/browser/chromium.js");

const VIEWPORT = { width: 1920, height: 1080 };
/** Between inputs, so that none waits for the one before it. */
const PAUSE_MS = 300;
/** Before a file is opened, so that the browser has done with the page before it. */
const SETTLE_MS = 1500;

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {[name: string, act: () => Promise<unknown>, aim?: () => Promise<unknown>]} Step Aiming is not timed. */

/** Runs in the page: `shown` says when the frame after the next input ends. */
function watchInput() {
	const ended = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
	window.shown = new Promise((done) => {
		for (const type of ["click", "keydown"])
			window.addEventListener(type, ({ timeStamp }) => done(ended().then((end) => end - timeStamp)), { once: true, capture: true });
	});
}

/** Runs in the page. */
function nextFrame() {
	return new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}

/**
 * @param {Page} page
 * @returns {Promise<Step[]>}
 */
async function ourSteps(page) {
	const { x, y, width, height } = await page.locator(".pep-pane").boundingBox();
	const press = (/** @type {string} */ key) => () => page.keyboard.press(key);
	const click = () => page.mouse.down().then(() => page.mouse.up());
	const timed = await page.locator(".pep-timeline").count();
	return [
		["zoom", click, () => page.mouse.move(x + width * 0.4, y + height - 24)],
		["zoom further", click, () => page.mouse.move(x + width * 0.5, y + height - 120)],
		["zoom out", press("0")],
		["focus search", press("/")],
		["search", press("e")],
		["next match", press("Enter")],
		["clear search", press("Escape")],
		["widest first", press("o")],
		["bottom-up", press("2")],
		["callers and callees", press("3")],
		["table", press("4")],
		["top-down", press("1")],
		...(timed ? [
			["choose a span", press("+")],
			["move the span", press("]")],
			["compare with the rest", press("x")],
			["stop comparing", press("x")],
			["rows of threads", press("T")],
			["time order", press("5")],
			["zoom in time", press("+")],
			["zoom out in time", press("0")],
			["top-down again", press("1")],
		] : []),
		["select", press("ArrowUp")],
		["hide", press("h")],
	];
}

/**
 * @param {Page} page
 * @returns {Promise<Step[]>}
 */
async function infernoSteps(page) {
	const box = await page.evaluateHandle(() =>
		[...document.querySelectorAll("#frames > g")].find((g) => g.textContent.startsWith("server (")));
	return [["zoom", () => box.evaluate((g) => g.dispatchEvent(new MouseEvent("click", { bubbles: true })))]];
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} file
 * @param {typeof ourSteps} stepsOf
 * @param {Record<string, { wall: number[], cpu: number[] }>} times
 */
async function measure(browser, file, stepsOf, times) {
	const page = await browser.newPage({ viewport: VIEWPORT });
	const session = await page.context().newCDPSession(page);
	await session.send("Performance.enable", { timeDomain: "threadTicks" });
	const cpu = async () => {
		const { metrics } = await session.send("Performance.getMetrics");
		return 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
	};
	/** @type {(name: string, wall: number, spent: number) => void} */
	const record = (name, wall, spent) => {
		(times[name] ??= { wall: [], cpu: [] }).wall.push(wall);
		times[name].cpu.push(spent);
	};

	await page.waitForTimeout(SETTLE_MS);
	const start = performance.now();
	await page.goto(pathToFileURL(file).href, { timeout: 0 });
	await page.evaluate(nextFrame);
	record("open", performance.now() - start, await cpu());
	for (const [name, action, aim] of await stepsOf(page)) {
		await aim?.();
		await page.waitForTimeout(PAUSE_MS);
		await page.evaluate(watchInput);
		const before = await cpu();
		await action();
		record(name, await page.evaluate(() => window.shown), (await cpu()) - before);
	}
	await page.close();
}

/** @param {number[]} values */
function median(values) {
	return Math.round(values.sort((a, b) => a - b)[values.length >> 1]);
}

async function main() {
	const [runs, ...pages] = process.argv.slice(2);
	const browser = await launchChromium();
	const times = {};
	try {
		for (let run = 0; run < Number(runs); run++)
			for (const [name, file] of pages.map((page) => page.split(/=(.*)/)))
				await measure(browser, file, name === "inferno" ? infernoSteps : ourSteps, (times[name] ??= {}));
	} finally {
		await browser.close();
	}
	console.log(JSON.stringify(times, (_, value) => (Array.isArray(value) ? median(value) : value)));
}

main();
