// The time line: spans, threads, lighting up, waiting and comparing.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const { BIN, STACKS, viewerTest } = require("./harness.js");
const { PHASES, drag, pointAt, stripOf, timed } = require("./timed.js");

/** The strip is 1,000 pixels wide, so a drag ends on round times. */
const ROUND = { viewport: { width: 1032, height: 800 } };

viewerTest("a profile with no times has no time line, whatever the address says", async (viewer) => {
	await viewer.open(STACKS);
	await viewer.visit("view=time&span=0-1&threads=1&versus=rest&rows=1");
	await viewer.press("t", "+", "x", "5");
	assert.equal(await viewer.page.locator(".pep-timeline").count(), 0);
	assert.equal(await viewer.button("Time order").count(), 0);
	assert.equal((await viewer.box("all")).tooltip, "all (100 samples, 100%)");
});

viewerTest("a drag chooses a span, and the graph, the search and the table follow", async (viewer) => {
	await viewer.open(PHASES);
	await drag(viewer, 0.125, 0.625);
	assert.deepEqual(await viewer.fragment(), { span: "0.25-1.25" });
	assert.deepEqual(await viewer.tooltips(), ["all (1,000 samples, 100%)", "load (250 samples, 25.00%)", "main (750 samples, 75.00%)",
		"run (250 samples, 25.00%)", "save (500 samples, 50.00%)", "work (250 samples, 25.00%)"]);
	assert.match(await viewer.text(".pep-about p"), /^1,000 of 2,500 samples/);
	assert.equal(await viewer.search("pack"), "No match in this span");
	assert.equal(await viewer.search("save"), "50.00% matched");
	await viewer.press("Escape", "4");
	assert.deepEqual((await viewer.rows())[0], ["500 samples50.00%", "500 samples50.00%", "save"]);

	// An edge can be moved, and a click outside the span shows everything again.
	await drag(viewer, 0.625, 0.375);
	await viewer.page.reload();
	assert.equal(await viewer.text(".pep-span"), "0.25 to 0.75 s (500 ms) ×");
	assert.equal((await viewer.rows()).length, 3);
	await viewer.page.mouse.click(...await pointAt(viewer, 0.9));
	assert.deepEqual(await viewer.fragment(), { view: "table" });
}, ROUND);

viewerTest("a zoom lasts through a span that lacks its frame", async (viewer) => {
	await viewer.open(PHASES);
	await viewer.click("save");
	await drag(viewer, 0.8, 0.9);
	assert.match(await viewer.text(".pep-lack"), /“save” has no weight there/);
	await drag(viewer, 0.3, 0.4);
	assert.deepEqual(await viewer.names(), ["all", "main", "save"]);
}, ROUND);

viewerTest("the strip opens into a row for each thread, and a click picks threads", async (viewer) => {
	const row = (name) => viewer.page.locator(".pep-thread", { hasText: name });
	await viewer.open(PHASES);
	await viewer.button("2 threads").click();
	assert.equal(await viewer.text(".pep-thread"), "app 1 | pool 2");
	assert.equal(await stripOf(viewer, 4, ".pep-thread:first-child canvas"), "rr.r");
	assert.equal(await stripOf(viewer, 4, ".pep-thread:last-child canvas"), "..rr");
	await row("pool").click();
	await viewer.page.reload();
	assert.deepEqual(await viewer.names(), ["all", "pack", "run", "work"]);
	assert.equal(await stripOf(viewer, 4), "rrrr");
	await viewer.hover("pack");
	assert.match(await viewer.figures(), /^Total 200 samples 20.00% of threads/);
	await row("app").click({ modifiers: ["Shift"] });
	assert.equal((await viewer.fragment()).threads, "2,1");
	await row("app").click();
	assert.deepEqual(await viewer.names(), ["all", "load", "main", "save"]);
	await row("app").click();
	assert.deepEqual(await viewer.fragment(), { rows: "1" });
});

viewerTest("a click on a thread counts though the light goes out before it ends", async (viewer) => {
	const { mouse } = viewer.page;
	await viewer.open(PHASES);
	await viewer.press("T", "/");
	await viewer.page.keyboard.type("load");
	await viewer.eventually(() => stripOf(viewer, 4), "LppL");
	await viewer.page.locator(".pep-thread", { hasText: "pool" }).hover();
	await mouse.down();
	await viewer.press("Escape");
	await viewer.eventually(() => stripOf(viewer, 4), "rrrr");
	await mouse.up();
	assert.equal((await viewer.fragment()).threads, "2");
});

viewerTest("any of 3,000 threads can be picked", async (viewer) => {
	await viewer.open(timed(Array.from({ length: 3000 }, (_, i) => [i + 1, "job", `run;f${i}`, i, i + 1])));
	await viewer.press("T");
	assert.ok(await viewer.page.locator(".pep-thread").count() < 20);
	await viewer.page.$eval(".pep-threads", (list) => (list.scrollTop = list.scrollHeight));
	await viewer.page.locator(".pep-thread", { hasText: "job 3000" }).click();
	assert.deepEqual(await viewer.names(), ["all", "f2999", "run"]);
});

viewerTest("hovering a frame or searching lights up when it ran", async (viewer) => {
	const strip = () => stripOf(viewer, 4);
	await viewer.open(PHASES);
	assert.equal(await strip(), "rrrr");
	await viewer.hover("load");
	await viewer.eventually(strip, "LppL");
	await viewer.search("work");
	await viewer.page.mouse.move(5, 5);
	await viewer.eventually(strip, "ppLL");
	await viewer.press("Escape");
	await viewer.eventually(strip, "rrrr");
	await viewer.press("4", "End");
	assert.equal(await viewer.subject(), "run");
	await viewer.eventually(strip, "ppLL");
});

viewerTest("waiting looks different from running, even when its frame is hidden", async (viewer) => {
	await viewer.open(timed([[1, "app", "main;work", 0, 250], [1, "app", "main;read;[waiting]", 250, 500],
		[1, "app", "main;work;[preempted]", 500, 750], [1, "app", "main;read", 750, 1000]]));
	assert.equal(await stripOf(viewer, 4), "rwwr");
	assert.equal(await viewer.text(".pep-legend span"), "waiting");
	assert.equal((await viewer.box("[preempted]")).fill, (await viewer.box("[waiting]")).fill);
	await viewer.visit("hide=[waiting]");
	assert.equal(await stripOf(viewer, 4), "rwwr");
	await viewer.hover("read");
	assert.match(await viewer.figures(), /Waiting 250 samples 50.00% of its total/);
	await viewer.press("5");
	const shares = await viewer.page.$eval(".pep-waits path", (waits) =>
		["x", "width"].map((key) => Math.round((100 * waits.getBBox()[key]) / waits.ownerSVGElement.clientWidth)));
	assert.deepEqual(shares, [25, 50]);
	await viewer.search("read");
	assert.equal(await viewer.page.isVisible(".pep-waits"), false);
});

viewerTest("a span is compared with the rest, or with another span", async (viewer) => {
	await viewer.open(PHASES);
	await drag(viewer, 0.25, 0.5);
	await viewer.button("Compare with the rest").click();
	// The rest is three times as long: its 1,000 samples of main count as 333.
	assert.equal((await viewer.box("main")).tooltip,
		"main (500 samples, 100.00%; +50.00%, +33.33% of span; before 333 samples, after 500 samples)");
	assert.match((await viewer.box("save")).tooltip, /; new,/);
	assert.match(await viewer.text(".pep-legend"), /halved.*doubled/);
	assert.match(await viewer.text(".pep-unseen"), /^Not drawn: 100.00% of before/);

	await viewer.button("with another span").click();
	assert.match(await viewer.text(".pep-hint"), /^Now choose/);
	await drag(viewer, 0.125, 0.375);
	assert.deepEqual(await viewer.fragment(), { span: "0.25-0.75", versus: "0.5-1" });
	await viewer.page.reload();
	assert.match((await viewer.box("save")).tooltip, /-50.00%.*before 500 samples, after 250 samples/);
	await viewer.press("Escape");
	assert.deepEqual(await viewer.fragment(), { span: "0.25-0.75" });
}, ROUND);

viewerTest("the keyboard chooses a span and threads, and compares", async (viewer) => {
	const after = async (...keys) => {
		await viewer.press(...keys);
		return viewer.fragment();
	};
	await viewer.open(PHASES);
	assert.deepEqual(await after("t", "ArrowRight"), { span: "0-0.2" });
	assert.deepEqual(await after("ArrowRight", "Shift+ArrowRight"), { span: "0.1-0.35" });
	assert.deepEqual(await after("ArrowDown", "ArrowDown", "Enter"), { span: "0.1-0.35", threads: "2", rows: "1" });
	assert.equal(await viewer.text(".pep-lack"), "No sample falls in this span.");
	assert.equal((await after("ArrowUp", " ")).threads, "2,1");
	assert.equal((await after("x")).versus, "rest");
	assert.deepEqual(await after("T", "Escape", "Escape", "Escape"), {});
	assert.deepEqual(await after("t", "+", "]", "]"), { span: "1-2" });
	assert.deepEqual(await after("-"), {});
});

viewerTest("spans and threads of seeded random samples agree with folded-filter", async (viewer) => {
	let seed = 7;
	const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
	const clocks = [0, 0, 0];
	const input = timed(Array.from({ length: 150 }, (_, i) => {
		const tid = i % 3;
		const from = clocks[tid] + (i && random(20));
		return [tid + 1, "t", Array.from({ length: 1 + random(3) }, () => "abc"[random(3)]).join(";"), from, (clocks[tid] = from + 1 + random(20))];
	}));
	await viewer.open(input);
	for (let i = 0; i < 4; i++) {
		const from = random(500);
		const [start, end, tid] = [from / 1000, (from + 100 + random(400)) / 1000, 1 + random(3)].map(String);
		const lines = execFileSync(path.join(BIN, "folded-filter"), ["--from", start, "--to", end, "--thread", tid], { input, encoding: "utf8" });
		const expected = {};
		for (const [, name, count] of lines.matchAll(/^(?:[abc];)*([abc]) (\d+)$/gm)) expected[name] = (expected[name] ?? 0) + Number(count);
		await viewer.visit(`view=table&span=${start}-${end}&threads=${tid}`);
		const selves = (await viewer.rows()).map(([self, , name]) => [name, parseInt(self)]);
		assert.deepEqual(Object.fromEntries(selves.filter(([, self]) => self)), expected);
	}
});
