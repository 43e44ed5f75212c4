// Differential graphs.
"use strict";

const assert = require("node:assert/strict");
const { viewerTest } = require("./harness.js");

const VANISHED = "main;gone 400 0\nmain;kept 600 600\nmain;fresh 0 200\n";

viewerTest("a function that vanished is found, opened and said to be only before", async (viewer) => {
	await viewer.open(VANISHED);
	assert.equal(await viewer.search("gone"), "Only before: 40.00% matched");
	assert.ok(await viewer.box("gone"));
	await viewer.visit("view=function&function=gone");
	assert.equal(await viewer.text(".pep-lack"), "“gone” ran only before.");
	assert.deepEqual(await viewer.names(), ["gone", "gone", "main"]);
	await viewer.press("4");
	assert.match((await viewer.rows()).find((row) => row.at(-1) === "gone")[1], /only before$/);
});

viewerTest("weight that has no box is stated in every view, on either side", async (viewer) => {
	await viewer.open(VANISHED);
	for (const [fragment, note] of [["", "40.00% of before"], ["widths=before", "25.00% of after"],
		["view=bottom-up", "40.00% of before"], ["view=function&function=main", "40.00% of before"]]) {
		await viewer.visit(fragment);
		assert.match(await viewer.text(".pep-unseen"), new RegExp(`^Not drawn: ${note}`));
	}
});

viewerTest("a frame gives its own change; --negate swaps colours, not facts", async (viewer) => {
	const heap = "# meta profile unit=bytes 0\nmain;cache 300 600\nmain;rest 10 10\n";
	await viewer.open(heap);
	const plain = await viewer.box("cache");
	assert.equal(plain.tooltip, "cache (600 B, 98.36%; +100.00%, +49.18% of all; before 300 B, after 600 B)");
	await viewer.hover("cache");
	const figures = await viewer.figures();
	assert.match(figures, /Change in total \+100.00% before 300 B, after 600 B \| Difference \+300 B \+49.18% of all/);
	await viewer.open(heap, "--negate");
	await viewer.hover("cache");
	assert.equal(await viewer.figures(), figures);
	assert.deepEqual([plain.fill, (await viewer.box("cache")).fill], ["rgb(240,112,60)", "rgb(74,155,224)"]);
});

viewerTest("a frame that doubled stands out beside a larger mover, and noise does not", async (viewer) => {
	await viewer.open("mover 1000 20000\ndoubled 1000 2000\nnoisy 1000 1050\nsame 1000 1000\n");
	assert.equal((await viewer.box("doubled")).fill, (await viewer.box("mover")).fill);
	assert.equal((await viewer.box("noisy")).fill, (await viewer.box("same")).fill);
	await viewer.hover("noisy");
	assert.match(await viewer.figures(), /within noise/);
});
