// Which frame an action takes, and what undoing it restores.
"use strict";

const assert = require("node:assert/strict");
const { STACKS, viewerTest } = require("./harness.js");

const tower = (name, height) => Array.from({ length: height }, (_, i) => `${name}${i}`).join(";");
/** Taller than the window, so that a zoom near its top scrolls. */
const TALL = `main;${tower("a", 90)} 6\nmain;${tower("b", 90)} 4\n`;

/** Opens TALL, and returns the name of a box near the top of the window. */
async function openTall(viewer) {
	await viewer.open(TALL);
	const { height } = await viewer.page.locator(".pep-pane").boundingBox();
	return `a${Math.floor(height / 16) - 5}`;
}

viewerTest("a double click zooms to one frame, though the graph scrolls", async (viewer) => {
	const name = await openTall(viewer);
	const { x, y } = await viewer.placeOf(name);
	await viewer.page.mouse.dblclick(x, y);
	assert.notEqual((await viewer.placeOf(name)).y, y);
	assert.equal((await viewer.fragment()).zoom.split(";").at(-1), name);
});

viewerTest("after a click and a twitch, a key takes the clicked frame", async (viewer) => {
	const name = await openTall(viewer);
	const { x, y } = await viewer.placeOf(name);
	await viewer.page.mouse.click(x, y);
	await viewer.page.mouse.move(x + 1, y);
	assert.equal(await viewer.subject(), name);
	await viewer.press("d");
	assert.equal((await viewer.fragment()).drop, name);
});

viewerTest("after the wheel, a key takes the frame that is now under the pointer", async (viewer) => {
	const name = await openTall(viewer);
	const further = `a${Number(name.slice(1)) + 10}`;
	await viewer.hover(name);
	await viewer.page.mouse.wheel(0, -160);
	await viewer.eventually(() => viewer.subject(), further);
	await viewer.press("d");
	assert.equal((await viewer.fragment()).drop, further);
}, { chromiumOnly: true });

viewerTest("the buttons act on the frame that the pointer came down from", async (viewer) => {
	const { mouse } = viewer.page;
	await viewer.open(STACKS);
	for (const [label, key] of [["Drop", "drop"], ["Hide", "hide"], ["Callers", "function"]]) {
		await viewer.visit("zoom=;main;save");
		const { x, y, width, height } = await viewer.button(label).boundingBox();
		const crossed = await Promise.all(["save", "main", "all"].map((name) => viewer.placeOf(name)));
		await mouse.move(5, 5);
		await viewer.hover("write");
		// All at once: on a busy machine, a delay would pass for a rest on the way.
		await Promise.all([...crossed.map((place) => mouse.move(x, place.y)), mouse.move(x + width / 2, y + height / 2)]);
		assert.equal(await viewer.subject(), "write");
		await mouse.click(x + width / 2, y + height / 2);
		assert.equal((await viewer.fragment())[key], "write");
	}
}, { chromiumOnly: true });

viewerTest("a recursive function has one Self, in the table, its callers and its callees", async (viewer) => {
	await viewer.open("main;fib;fib;fib 60\nmain;fib;fib 7\nmain 33\n");
	await viewer.press("4", "ArrowDown");
	assert.equal((await viewer.rows())[0][0], "67 samples67.00%");
	await viewer.press("Enter");
	for (const pane of ["Callees", "Callers"]) {
		await viewer.hover("fib", `[aria-label=${pane}]`);
		assert.match(await viewer.figures(), /Self 67 samples 67.00% of all/);
	}
});

viewerTest("the zoom stays when a hidden frame comes back", async (viewer) => {
	await viewer.open("main;wrap;work;leaf 3\nmain;wrap;rest 2\nmain;other 5\n");
	await viewer.hover("wrap");
	await viewer.press("h");
	await viewer.click("work");
	await viewer.press("u");
	assert.deepEqual(await viewer.names(), ["all", "leaf", "main", "work", "wrap"]);
});

viewerTest("Escape and Back each undo one zoom, and nothing else", async (viewer) => {
	await viewer.open(STACKS);
	await viewer.click("save");
	await viewer.click("encode");
	await viewer.press("Escape");
	await viewer.eventually(() => viewer.page.evaluate(() => history.state.length), 1);
	await viewer.search("write");
	await viewer.back();
	await viewer.eventually(() => viewer.fragment(), { search: "write" });
	assert.ok((await viewer.names()).includes("load"));
	assert.equal(await viewer.text("#matched"), "40.00% matched");
});

viewerTest("stepping through matches is one zoom to undo", async (viewer) => {
	await viewer.open(`${Array.from({ length: 30 }, (_, i) => `main;p${i};hit 1\n`).join("")}rest 9000\n`);
	await viewer.search("hit");
	await viewer.press("ArrowDown", ...Array(30).fill("n"));
	assert.equal(await viewer.text(".pep-position"), "30 of 30");
	await viewer.press("Escape");
	assert.ok(await viewer.box("rest"));
	await viewer.eventually(() => viewer.fragment(), { search: "hit" });
});

viewerTest("a sign leads to matches above the window", async (viewer) => {
	await viewer.open(TALL);
	await viewer.search("a88");
	await viewer.button("↑ Matches above").click();
	assert.ok((await viewer.placeOf("a88")).y > (await viewer.page.locator(".pep-pane").boundingBox()).y);
	assert.equal(await viewer.button("↑ Matches above").isVisible(), false);
	await viewer.search("main");
	assert.equal(await viewer.button("↓ Matches below").isVisible(), true);
});

viewerTest("steps in the callers view reach callees and callers, and are counted", async (viewer) => {
	await viewer.open("x1;mid;x2 1\nx3;mid 1\n");
	await viewer.visit("view=function&function=mid&search=x");
	const seen = [];
	for (let i = 0; i < 4; i++) {
		await viewer.press("n");
		seen.push(`${await viewer.subject()} ${await viewer.text(".pep-position")}`);
	}
	assert.deepEqual(seen, ["x2 1 of 3", "x1 2 of 3", "x3 3 of 3", "x2 1 of 3"]);
});

viewerTest("the table keeps its place, and the keys reach every row", async (viewer) => {
	await viewer.open(Array.from({ length: 300 }, (_, i) => `f${i + 1} ${1000 - i}\n`).join(""));
	await viewer.press("4", ...Array(35).fill("ArrowDown"), "Enter");
	await viewer.back();
	assert.match(await viewer.text("tr.pep-current"), /f35$/);
	await viewer.press(...Array(7).fill("ArrowDown"));
	assert.match(await viewer.text("tr.pep-current"), /f42$/);
	await viewer.press("End");
	assert.match(await viewer.text("tr.pep-current"), /f300$/);
});

viewerTest("focus shows on entering the graph; arrows work in the menu and cross into Callers", async (viewer) => {
	await viewer.open(STACKS);
	await viewer.button("Widest first").focus();
	await viewer.press("Tab");
	assert.equal(await viewer.page.getAttribute(".pep-selection", "display"), "inline");
	await viewer.click("save", { button: "right" });
	await viewer.press("ArrowUp", "ArrowDown", "ArrowDown", "Enter");
	assert.deepEqual(await viewer.fragment(), { view: "function", function: "save" });
	await viewer.press("ArrowDown");
	assert.equal(await viewer.subject(), "main");
	await viewer.press("ArrowUp", "ArrowUp");
	assert.equal(await viewer.subject(), "write");
});

viewerTest("a link to a function that the graph lacks says so", async (viewer) => {
	await viewer.open(STACKS);
	for (const fragment of ["view=function&function=gone", "zoom=;main;gone"]) {
		await viewer.visit(fragment);
		assert.match(await viewer.text(".pep-lack"), /^This graph has no function “gone”/);
	}
});

viewerTest("a pasted name is found with spaces around it or with its suffix", async (viewer) => {
	await viewer.open("main;read_[k] 1\nmain;read 3\n");
	assert.equal(await viewer.search(" read "), "100.00% matched");
	assert.equal(await viewer.search("read_[k] "), "25.00% matched");
});
