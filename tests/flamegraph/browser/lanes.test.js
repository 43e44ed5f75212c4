// The time order view.
"use strict";

const assert = require("node:assert/strict");
const { STACKS, viewerTest } = require("./harness.js");
const { PHASES, stackId, timed } = require("./timed.js");

/** The pane is 1,000 pixels wide. */
const ROUND = { viewport: { width: 1032, height: 800 } };

/** "name left width" for each box, from the top left. An edge may be a column off, so they are rounded to tens. */
function layoutOf(boxes, margin = 0) {
	return boxes.sort((a, b) => a.y - b.y || a.x - b.x)
		.map(({ label, x, width }) => `${label} ${Math.round((x - margin) / 10) * 10} ${Math.round(width / 10) * 10}`);
}

viewerTest("--flamechart with times has a lane for each thread, gaps and an axis", async (viewer) => {
	const expected = ["main 0 500", "main 750 250", "load 0 250", "save 250 250", "load 750 250", "run 500 500", "work 500 500", "pack 900 100"];
	await viewer.open(PHASES, "--flamechart", "--width", "1020");
	await viewer.eventually(async () => layoutOf(await viewer.boxes()), expected);
	assert.deepEqual(layoutOf(await viewer.staticBoxes(), 10), expected);
	assert.equal(await viewer.text(".pep-lane"), "app 1 | pool 2");
	assert.match(await viewer.text(".pep-lanes .pep-axis span"), /^0 s \| 0.2 s \| .* \| 1.8 s$/);
	await viewer.hover("save");
	assert.match(await viewer.figures(), /^Total 500 samples 20.00% of all .* Lasted 500 ms 0.5 to 1 s$/);
});

viewerTest("--flamechart without times says what its width is", async (viewer) => {
	await viewer.open(STACKS, "--flamechart");
	assert.match(await viewer.text(".pep-about p"), /width is CPU time/);
});

viewerTest("a call goes on through pauses of a few pixels, which the line over it shows", async (viewer) => {
	await viewer.open(timed(Array.from({ length: 100 }, (_, i) => [1, "app", "main;spin", i * 10, i * 10 + 5])), "--flamechart");
	assert.deepEqual(await viewer.names(), ["main", "spin"]);
	assert.equal((await viewer.staticBoxes()).length, 2);
	assert.equal((await viewer.page.getAttribute(".pep-runs", "d")).split("M").length - 1, 100);
	await viewer.hover("spin");
	assert.match(await viewer.figures(), /^Total 500 samples .* Lasted 995 ms/);
	await viewer.visit("span=0-0.03");
	assert.deepEqual(await viewer.names(), ["main", "main", "main", "spin", "spin", "spin"]);
});

viewerTest("samples narrower than a column get columns by their length, not their number", async (viewer) => {
	const beats = 3001;
	const times = (stack, weight, offset) => `${stack} ${weight * beats}\n` +
		`# times ${stackId(stack)} pid=1 tid=1 name=app step=1000000 each=${weight} at=${offset}${",10".repeat(beats - 1)} 0\n`;
	await viewer.open(`# meta profile unit=milliseconds 0\n${times("main;work", 1, 0)}${times("main;poll", 9, 1)}`, "--flamechart");
	for (const boxes of [await viewer.boxes(), await viewer.staticBoxes()]) {
		const widthOf = (name) => boxes.reduce((sum, { tooltip, width }) => sum + (tooltip.startsWith(name) ? width : 0), 0);
		assert.ok(widthOf("poll") > 0.7 * widthOf("main"), `${widthOf("poll")} of ${widthOf("main")}`);
	}
});

viewerTest("a click zooms in time, a drag pans, and Escape goes back", async (viewer) => {
	const { mouse } = viewer.page;
	await viewer.open(PHASES, "--flamechart");
	await viewer.click("save");
	assert.deepEqual(await viewer.fragment(), { span: "0.5-1" });
	assert.deepEqual(layoutOf(await viewer.boxes()), ["main 0 1000", "save 0 1000"]);
	const { y } = await viewer.placeOf("save");
	await mouse.move(300, y);
	await mouse.down();
	await mouse.move(700, y, { steps: 4 });
	await mouse.up();
	assert.deepEqual(await viewer.fragment(), { span: "0.3-0.8" });
	assert.deepEqual(layoutOf(await viewer.boxes()), ["main 0 1000", "load 0 400", "save 400 600"]);
	await viewer.press("Escape");
	assert.equal((await viewer.box("save")).x, 0);
	await viewer.press("Escape");
	await viewer.eventually(() => viewer.fragment(), {});
}, ROUND);

viewerTest("the wheel zooms about the pointer with Ctrl, and pans sideways", async (viewer) => {
	const { mouse, keyboard } = viewer.page;
	await viewer.open(PHASES, "--flamechart");
	await mouse.move(16 + 500, (await viewer.placeOf("save")).y);
	await keyboard.down("Control");
	await mouse.wheel(0, -120);
	await keyboard.up("Control");
	await viewer.eventually(() => viewer.fragment(), { span: "0.293-1.707" });
	await mouse.wheel(1000, 0);
	await viewer.eventually(() => viewer.fragment(), { span: "0.586-2" });
}, ROUND);

viewerTest("the keys move between calls and lanes, and the span stays in other views", async (viewer) => {
	const after = async (...keys) => {
		await viewer.press(...keys);
		return viewer.subject();
	};
	await viewer.open(PHASES);
	assert.equal(await after("5", "ArrowDown", "ArrowDown"), "load");
	assert.equal(await after("ArrowRight"), "save");
	assert.equal(await after("ArrowRight", "ArrowDown"), "run");
	await viewer.press("Enter", "1");
	assert.deepEqual(await viewer.fragment(), { span: "1-2" });
	assert.equal((await viewer.box("all")).tooltip, "all (1,500 samples, 100%)");
});

viewerTest("search steps to every call, also outside the span", async (viewer) => {
	await viewer.open(PHASES, "--flamechart");
	await viewer.visit("span=0.6-0.9&search=load");
	const seen = [];
	for (let i = 0; i < 3; i++) {
		await viewer.press("n");
		seen.push(`${await viewer.text(".pep-position")}: ${(await viewer.figures()).split("Lasted ")[1]}`);
	}
	assert.deepEqual(seen, ["1 of 2: 500 ms 0 to 0.5 s", "2 of 2: 500 ms 1.5 to 2 s", "1 of 2: 500 ms 0 to 0.5 s"]);
});
