// The views, the edits and differential graphs.
"use strict";

const assert = require("node:assert/strict");
const { STACKS, viewerTest } = require("./harness.js");

const CALLEES = "[aria-label=Callees]";
const CALLERS = "[aria-label=Callers]";
const CHANGES = "main;gone 30 0\nmain;grew;leaf 10 60\nmain;same 20 20\nmain;shrank 40 20\n";

/** The names in one row, from left to right. */
async function rowOf(viewer, name) {
	const boxes = await viewer.boxes();
	const { y } = await viewer.box(name);
	return boxes.filter((box) => box.y === y).sort((a, b) => a.x - b.x).map((box) => box.label);
}

viewerTest("orders by name or widest first", async (viewer) => {
	await viewer.open(STACKS);
	assert.deepEqual(await rowOf(viewer, "load"), ["load", "save"]);
	await viewer.button("Widest first").click();
	assert.deepEqual(await rowOf(viewer, "load"), ["save", "load"]);
	await viewer.press("o");
	assert.deepEqual(await rowOf(viewer, "load"), ["load", "save"]);
});

viewerTest("a flame chart keeps its time, zooms to one call and can be merged", async (viewer) => {
	await viewer.open("m;b 1\nm;a;x 2\nm 1\nm;a;y 3\nm;wrap;a;z 1\n", "--flamechart");
	assert.deepEqual(await rowOf(viewer, "b"), ["b", "a", "a", "wrap"]);
	await viewer.hover("y");
	await viewer.press("ArrowDown", "Enter");
	await viewer.page.reload();
	assert.deepEqual(await viewer.names(), ["a", "all", "m", "y"]);
	await viewer.visit("hide=wrap");
	assert.deepEqual((await viewer.tooltips()).slice(0, 2), ["a (2 samples, 25.00%)", "a (4 samples, 50.00%)"]);
	await viewer.button("By name").click();
	assert.deepEqual(await rowOf(viewer, "b"), ["a", "b"]);
});

viewerTest("a flame chart stays zoomed to one call when what is before it changes width", async (viewer) => {
	await viewer.open("m;b 1 9\nm;a;x 2 2\nm 1 1\nm;a;y 3 3\nm;a;junk 1 1\nm 9 9\nm;a;z 4 4\n", "--flamechart");
	await viewer.hover("y");
	await viewer.press("ArrowDown", "Enter", "b");
	assert.deepEqual(await viewer.names(), ["a", "all", "junk", "m", "y"]);
	await viewer.press("b");
	const zoomed = new URL(viewer.page.url()).hash.slice(1);
	await viewer.visit(`${zoomed}&drop=b&drop=y`);
	assert.deepEqual(await viewer.names(), ["a", "all", "junk", "m"]);
	// No other call stands in for one that is gone.
	await viewer.visit(`${zoomed}&drop=y&drop=junk`);
	assert.equal(await viewer.subject(), "m");
});

viewerTest("a flame chart merges calls only if no stack is between them", async (viewer) => {
	const calls = async () => (await viewer.tooltips()).filter((tooltip) => tooltip.startsWith("a ("));
	await viewer.open("m;a 5 0\nm 3 0\nm;a 0 5\n", "--flamechart");
	assert.deepEqual(await calls(), ["a (5 samples, 100.00%; new, +100.00% of all; before 0 samples, after 5 samples)"]);
	const vanished = viewer.page.locator(".pep-about span", { hasText: "vanished" });
	assert.equal(await vanished.isVisible(), true);
	await viewer.press("o");
	assert.equal(await vanished.isVisible(), false);
	await viewer.open("m;a 2\nm;b;junk 1\nm;a 3\n", "--flamechart");
	await viewer.visit("drop=junk");
	assert.deepEqual(await calls(), ["a (5 samples, 100.00%)"]);
});

viewerTest("callers and callees keep to their function, and leave no zoom behind", async (viewer) => {
	await viewer.open("a;f 5\nb;f 1\nc;g 3\nf;c 1\n");
	await viewer.press("3");
	await viewer.hover("a", CALLERS);
	await viewer.press("d");
	assert.deepEqual(await viewer.names(CALLERS), ["b", "f"]);
	await viewer.click("c", { pane: CALLEES });
	await viewer.click("f", { pane: CALLEES });
	await viewer.page.mouse.move(0, 0);
	await viewer.press("h", "Escape");
	assert.equal(await viewer.subject(), "all");
});

viewerTest("a hidden function is no longer in hand", async (viewer) => {
	await viewer.open(STACKS);
	await viewer.visit("view=table&function=write");
	await viewer.press("ArrowDown", "h", "h", "d");
	assert.equal(await viewer.text(".pep-chip"), "Hidden: write \u00d7");
	await viewer.press("3");
	assert.equal(await viewer.subject(), "save");
});

viewerTest("search covers the callers too", async (viewer) => {
	await viewer.open("top;a;f 1\nb;f 3\n");
	await viewer.visit("view=function&function=f&search=top");
	await viewer.press("n");
	assert.equal(await viewer.subject(), "top");
	await viewer.click("a", { pane: CALLERS });
	assert.equal(await viewer.text("#matched"), "25.00% matched, 100.00% of zoom");
});

viewerTest("stacks that hiding has emptied are the root's self in every view", async (viewer) => {
	await viewer.open(STACKS);
	for (const view of ["top-down", "bottom-up", "table"]) {
		await viewer.visit(`hide=main&view=${view}`);
		assert.match(await viewer.figures(), /Self 10 samples/, view);
	}
});

viewerTest("a function with compiled calls is not called inlined", async (viewer) => {
	await viewer.open("a;f_[i] 1\nb;f_[j] 3\n");
	await viewer.press("3");
	assert.match(await viewer.figures(), /^Total 4 samples/);
	assert.equal(await viewer.text("#details small"), "JIT");
});

viewerTest("shows a function's callers and callees across the profile", async (viewer) => {
	await viewer.open("a;f;g 1\nb;f_[i];h 2\nb;f;f;g 4\nc 3\n");
	await viewer.click("f", { button: "right" });
	await viewer.page.getByRole("menuitem", { name: "Show its callers and callees" }).click();
	assert.deepEqual(await viewer.tooltips(CALLERS), ["a (1 sample, 10.00%)", "b (6 samples, 60.00%)", "f (7 samples, 70.00%)"]);
	assert.deepEqual(await viewer.names(CALLEES), ["f", "f", "g", "g", "h"]);
	await viewer.click("b", { pane: CALLERS });
	await viewer.page.reload();
	assert.deepEqual(await viewer.names(CALLERS), ["b", "f"]);
	assert.deepEqual(await viewer.names(CALLEES), ["f", "f", "g", "g", "h"]);
});

viewerTest("the table sorts, filters and leads to a function", async (viewer) => {
	const names = async () => (await viewer.rows()).map((row) => row.at(-1));
	await viewer.open(STACKS);
	await viewer.press("4");
	assert.deepEqual((await viewer.rows())[1], ["20 samples20.00%", "30 samples30.00%", "parse"]);
	assert.deepEqual(await names(), ["write", "parse", "save", "malloc", "main", "load", "encode"]);
	await viewer.page.getByRole("button", { name: "Total" }).click();
	assert.deepEqual((await names()).slice(0, 3), ["main", "save", "write"]);
	await viewer.press("Enter");
	assert.equal((await names())[0], "encode");
	await viewer.page.getByRole("button", { name: "Function" }).click();
	await viewer.search("ma");
	assert.deepEqual(await names(), ["main", "malloc"]);
	await viewer.page.mouse.move(0, 0);
	await viewer.press("ArrowDown", "ArrowDown", "ArrowDown", "Enter");
	assert.deepEqual(await viewer.names(CALLEES), ["malloc"]);
});

viewerTest("hides a frame and drops its stacks, with undo", async (viewer) => {
	await viewer.open(STACKS);
	const whole = await viewer.tooltips();
	await viewer.hover("save");
	await viewer.press("h");
	assert.equal(await viewer.box("save"), undefined);
	await viewer.hover("main");
	assert.match(await viewer.figures(), /^Total 100 samples .* Self 25 samples/);
	await viewer.click("write");
	await viewer.page.mouse.move(0, 0);
	await viewer.button("Drop").click();
	assert.equal((await viewer.box("load")).tooltip, "load (30 samples, 50.00%)");
	assert.match(await viewer.text(".pep-about"), /60 of 100 samples/);
	await viewer.page.getByRole("button", { name: "Hidden: save" }).click();
	assert.equal((await viewer.box("save")).tooltip, "save (20 samples, 33.33%)");
	await viewer.press("u", "0");
	assert.deepEqual(await viewer.tooltips(), whole);

	await viewer.visit("drop=main&search=a");
	assert.deepEqual(await viewer.tooltips(), ["all (0 samples, 100%)"]);
	await viewer.press("2", "3", "n", "4", "ArrowDown", "1");
	await viewer.button("Undo").click();
	assert.deepEqual(await viewer.tooltips(), whole);
});

viewerTest("a differential graph is blue and orange, and shows what vanished", async (viewer) => {
	const tint = async (name) => {
		const [red, , blue] = (await viewer.box(name)).fill.match(/\d+/g).map(Number);
		return red - blue > 30 ? "orange" : blue - red > 30 ? "blue" : "grey";
	};
	await viewer.open(CHANGES);
	assert.deepEqual([await tint("grew"), await tint("same"), await tint("shrank")], ["orange", "grey", "blue"]);
	await viewer.hover("grew");
	assert.match(await viewer.figures(), /Change in total \+500.00% before 10 samples, after 60 samples \| Difference \+50 samples \+50.00% of all/);
	assert.match(await viewer.text(".pep-about"), /30.00% of before, in frames that vanished.*halved.*doubled/);
	assert.equal(await viewer.box("gone"), undefined);
	await viewer.button("Before").click();
	assert.equal((await viewer.box("gone")).tooltip, "gone (30 samples, 30.00%; -100.00%, -30.00% of all; before 30 samples, after 0 samples)");
	await viewer.click("gone");
	await viewer.press("b");
	assert.ok(await viewer.box("grew"));
	await viewer.visit("view=table&sort=-self-change");
	assert.deepEqual((await viewer.rows())[0].slice(1), ["-30 samples only before", "0 samples0.00%", "-30 samples only before", "gone"]);

	await viewer.open(CHANGES, "--diff-self");
	assert.deepEqual([await tint("grew"), await tint("leaf")], ["grey", "orange"]);
});

/** The tooltips of a merged tree, worked out the slow and plain way. */
function expectedTooltips(stacks, whole) {
	const totals = new Map();
	for (const { frames, count } of stacks)
		frames.forEach((_, i) => {
			const path = frames.slice(0, i + 1).join(";");
			totals.set(path, (totals.get(path) ?? 0) + count);
		});
	return [...totals].map(([path, count]) => `${path.split(";").at(-1)} (${count} samples, ${percent(count, whole)})`).sort();
}

function percent(part, whole) {
	return `${(Math.round((part * 10000) / whole) / 100).toFixed(2)}%`;
}

function sum(stacks) {
	return stacks.reduce((total, { count }) => total + count, 0);
}

viewerTest("every view of seeded random stacks agrees with plain counting", async (viewer) => {
	let seed = 1;
	const random = (below) => (seed = (seed * 48271) % 0x7fffffff) % below;
	for (const options of [[], ["--flamechart"], ["--reverse"]]) {
		const input = Array.from({ length: 40 }, () => ({
			frames: Array.from({ length: 1 + random(7) }, () => "uvwxyz"[random(6)]),
			count: 2 + random(20),
		}));
		await viewer.open(input.map(({ frames, count }) => `${frames.join(";")} ${count}\n`).join(""), ...options);

		const stacks = input.filter(({ frames }) => !frames.includes("z"))
			.map(({ frames, count }) => ({ frames: frames.filter((frame) => frame !== "y"), count }));
		const whole = sum(stacks);
		const holding = (name) => stacks.filter(({ frames }) => frames.includes(name));
		const mapped = (list, change) => expectedTooltips(list.map(({ frames, count }) => ({ frames: change(frames), count })), whole);
		const show = (view) => viewer.page.goto(`${viewer.url}#hide=y&drop=z&order=name&search=w&function=x&view=${view}`);
		const drawn = async (pane) => (await viewer.tooltips(pane)).filter((tooltip) => !tooltip.startsWith("all"));

		await show("top-down");
		assert.deepEqual(await drawn(), mapped(stacks, (frames) => frames));
		await show("bottom-up");
		assert.deepEqual(await drawn(), mapped(stacks, (frames) => [...frames].reverse()));
		await show("function");
		assert.deepEqual(await drawn(CALLEES), mapped(holding("x"), (frames) => frames.slice(frames.indexOf("x"))));
		assert.deepEqual(await drawn(CALLERS), mapped(holding("x"), (frames) => frames.slice(0, frames.indexOf("x") + 1).reverse()));
		const both = holding("x").filter(({ frames }) => frames.includes("w"));
		assert.equal(await viewer.text("#matched"),
			`${percent(sum(holding("w")), whole)} matched, ${percent(sum(both), sum(holding("x")))} of zoom`);
		await show("table");
		assert.deepEqual(await viewer.rows(), [[
			...[holding("w").filter(({ frames }) => frames.at(-1) === "w"), holding("w")]
				.map((list) => `${sum(list)} samples${percent(sum(list), whole)}`),
			"w",
		]]);
	}
});
