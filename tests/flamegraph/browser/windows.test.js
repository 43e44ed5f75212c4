// Frames, phones, paper and small sizes.
"use strict";

const assert = require("node:assert/strict");
const { STACKS, viewerTest } = require("./harness.js");
const { PHASES, pointAt } = require("./timed.js");

const DEEP = `${STACKS}main;${Array.from({ length: 80 }, (_, i) => `f${i}`).join(";")} 9\n`;
const WARNED = `${PHASES}${[1, 2, 3].map((n) => `# meta warning kind=k text=Warning%20${n} 0\n`).join("")}`;

/** The names of the boxes that lie whole within the pane and the window. */
function shownNames(frame) {
	return frame.evaluate(() => {
		const pane = document.querySelector(".pep-pane").getBoundingClientRect();
		return [...document.querySelectorAll(".pep-pane g > text")].filter((label) => {
			const { top, bottom } = label.previousSibling.getBoundingClientRect();
			return top >= Math.max(pane.top, 0) - 1 && bottom <= Math.min(pane.bottom, innerHeight) + 1;
		}).map((label) => label.textContent);
	});
}

viewerTest("the graph comes first in an <object> with no height and in small frames", async (viewer) => {
	await viewer.open(WARNED);
	await viewer.embed(["<object data=URL></object>", "<iframe src=URL></iframe>", "<iframe src=URL height=300></iframe>",
		"<iframe src=URL width=500 height=350></iframe>"].join("").replaceAll("URL", `"${viewer.url}"`));
	const frames = viewer.page.mainFrame().childFrames();
	assert.equal(frames.length, 4);
	for (const frame of frames) await viewer.eventually(async () => (await shownNames(frame)).filter((name) => /all|load/.test(name)), ["all", "load"]);
	await frames[1].getByRole("button", { name: "⚠ More" }).click();
	assert.equal(await frames[1].getByRole("textbox").isVisible(), true);
}, { chromiumOnly: true });

viewerTest("a frame that runs no script scrolls at a readable size, from the root", async (viewer) => {
	await viewer.open(DEEP);
	await viewer.embed(`<iframe sandbox src="${viewer.url}" width="600" height="350"></iframe>`);
	const [frame] = viewer.page.mainFrame().childFrames();
	const [window, picture] = await frame.evaluate(() => [".pep-scroller", ".pep-scroller svg"].map((query) => {
		const { left, bottom, width } = document.querySelector(query).getBoundingClientRect();
		return [left, bottom, width].map((pixels) => Math.round(pixels) + 0 || 0);
	}));
	assert.deepEqual(window, [0, 350, 600]);
	assert.deepEqual(picture, [0, 350, 1020]);
}, { chromiumOnly: true });

viewerTest("an <img> of any shape shows the whole picture", async (viewer) => {
	await viewer.open(DEEP, "--title", "Top");
	const plain = viewer.url;
	await viewer.open(DEEP, "--title", "Top", "--no-javascript");
	for (const size of ["width=300", "width=400 height=150"]) {
		const shots = [];
		for (const url of [plain, viewer.url]) {
			await viewer.embed(`<img src="${url}" ${size}>`);
			shots.push(await viewer.page.locator("img").screenshot());
		}
		assert.ok(shots[0].equals(shots[1]), size);
	}
}, { chromiumOnly: true });

viewerTest("a phone has readable text, controls that fit, and touch", async (viewer) => {
	const { page } = viewer;
	await viewer.open(PHASES);
	assert.deepEqual(await page.evaluate(() => [innerWidth, visualViewport.scale]), [390, 1]);
	assert.deepEqual(await page.$$eval(".pep-app button", (all) =>
		all.filter((button) => button.getBoundingClientRect().right > innerWidth).map((button) => button.textContent)), []);
	const { x, y } = await viewer.placeOf("work");
	await page.touchscreen.tap(x, y);
	await viewer.eventually(() => viewer.fragment(), { zoom: ";run;work" });
	await viewer.button("Hide").tap();
	await viewer.eventually(async () => (await viewer.fragment()).hide, "work");

	const session = await page.context().newCDPSession(page);
	for (const [type, share] of [["touchStart", 0.5], ["touchMove", 0.6], ["touchMove", 0.75], ["touchEnd"]]) {
		const point = share && await pointAt(viewer, share);
		await session.send("Input.dispatchTouchEvent", { type, touchPoints: point ? [{ x: point[0], y: point[1] }] : [] });
	}
	await viewer.eventually(async () => (await viewer.fragment()).span?.split("-").map((time) => Number(time).toFixed(1)), ["1.0", "1.5"]);
}, { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true, deviceScaleFactor: 3, chromiumOnly: true });

viewerTest("print shows what the screen does, on one page", async (viewer) => {
	await viewer.open(STACKS);
	await viewer.click("save");
	const shown = await viewer.boxes();
	assert.equal((await viewer.page.pdf()).toString("latin1").match(/\/Type \/Page\b/g).length, 1);
	await viewer.page.emulateMedia({ media: "print" });
	await viewer.page.evaluate(() => dispatchEvent(new Event("beforeprint")));
	assert.deepEqual(await viewer.boxes(), shown);
	assert.deepEqual([await viewer.page.isVisible(".pep-pane"), await viewer.page.isVisible("#frames")], [true, false]);
}, { chromiumOnly: true });

viewerTest("low rows get smaller labels, and a long title wins over the search box", async (viewer) => {
	const title = "Flame graph: the nightly import of customer records";
	await viewer.open(STACKS, "--height", "10", "--width", "800", "--title", title);
	assert.equal((await viewer.box("write")).label, "write");
	assert.ok(await viewer.page.$eval(".pep-pane text", (label) => parseFloat(getComputedStyle(label).fontSize)) <= 9);
	assert.equal((await viewer.staticBoxes()).filter(({ label }) => label === "write").length, 1);
	assert.equal(await viewer.page.$eval("h1", (heading) => heading.scrollWidth <= heading.clientWidth), true);
});

viewerTest("a table's numbers leave room for the names, and the bar shows the change", async (viewer) => {
	const { page } = viewer;
	await viewer.open("main;a_function_of_ours 1234567 2345678\nmain;gone 1000000 0\n");
	await viewer.press("4");
	for (const width of [1400, 1200, 1000, 800, 600, 390]) {
		await page.setViewportSize({ width, height: 800 });
		const names = () => page.$eval(".pep-by-name", (heading) => heading.getBoundingClientRect().toJSON());
		await viewer.eventually(async () => (await names()).right <= width && (await names()).width >= Math.min(width / 4, 200), true);
	}
	assert.ok(await page.locator(".pep-figure b").nth(2).evaluate((change) => change.getBoundingClientRect().right <= innerWidth));
});
