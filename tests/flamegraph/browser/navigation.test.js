// Hover, zoom, history, the keyboard and search.
"use strict";

const assert = require("node:assert/strict");
const { STACKS, viewerTest } = require("./harness.js");

const ALL = ["all", "encode", "load", "main", "malloc", "malloc", "parse", "save", "write"];
const IN_SAVE = ["all", "encode", "main", "malloc", "save", "write"];
const IN_ENCODE = ["all", "encode", "main", "malloc", "save"];
/** Beside it, the frames of STACKS are a thousandth of a pixel wide. */
const WITH_GIANT = `${STACKS}spin 99999900\n`;

viewerTest("hover shows self and total, of the whole and of the zoom", async (viewer) => {
	await viewer.open(STACKS, "--nametype", "Method:");
	await viewer.hover("parse");
	assert.equal((await viewer.box("parse")).tooltip, "parse (30 samples, 30.00%)");
	assert.equal(await viewer.text("#details"), "Method: parse");
	assert.match(await viewer.figures(), /^Total 30 samples 30.00% of all \| Self 20 samples 20.00% of all \|/);
	await viewer.click("save");
	await viewer.hover("malloc");
	assert.equal(await viewer.figures(),
		"Total 5 samples 5.00% of all, 8.33% of zoom | Self 5 samples 5.00% of all, 8.33% of zoom | " +
		"From all callers 15.00% 15.00% self");
});

viewerTest("a click zooms; Escape, Back and Reset zoom undo it", async (viewer) => {
	await viewer.open(STACKS);
	assert.equal(await viewer.button("Reset zoom").isVisible(), false);
	await viewer.click("save");
	assert.deepEqual(await viewer.names(), IN_SAVE);
	assert.equal((await viewer.box("save")).width, (await viewer.box("all")).width);
	await viewer.click("encode");
	await viewer.press("Escape");
	assert.deepEqual(await viewer.names(), IN_SAVE);
	await viewer.click("encode");
	await viewer.page.goBack();
	assert.deepEqual(await viewer.names(), IN_SAVE);
	await viewer.page.goForward();
	assert.deepEqual(await viewer.names(), IN_ENCODE);
	await viewer.button("Reset zoom").click();
	assert.deepEqual(await viewer.names(), ALL);
});

viewerTest("the URL keeps zoom, search and view, and survives nonsense", async (viewer) => {
	await viewer.open(STACKS);
	await viewer.button("Bottom-up").click();
	await viewer.click("malloc");
	await viewer.search("Pars.");
	await viewer.press("Alt+r");
	const shown = await viewer.boxes();
	await viewer.page.reload();
	assert.deepEqual(await viewer.boxes(), shown);
	assert.equal(await viewer.text("#matched"), "30.00% matched, 66.67% of zoom");
	await viewer.press("Escape");
	assert.ok((await viewer.names()).includes("write"));

	await viewer.visit("view=none&order=time&widths=before&zoom=;main;save;gone;write&hide=gone&at=x&sort=%&function=%FF");
	assert.deepEqual(await viewer.names(), IN_SAVE);
});

viewerTest("the keyboard moves, zooms and explains itself", async (viewer) => {
	await viewer.open(STACKS);
	await viewer.press("ArrowUp", "ArrowUp");
	assert.equal(await viewer.subject(), "save");
	await viewer.press("ArrowUp", "ArrowLeft");
	assert.equal(await viewer.subject(), "encode");
	await viewer.press("ArrowLeft");
	assert.equal(await viewer.subject(), "parse");
	await viewer.press("ArrowDown", "ArrowRight", "Enter");
	assert.deepEqual(await viewer.names(), IN_SAVE);

	await viewer.press("?");
	assert.match(await viewer.text("[role=dialog]"), /Undo a zoom/);
	await viewer.press("Escape");
	assert.equal(await viewer.page.getByRole("dialog").isVisible(), false);
	assert.deepEqual(await viewer.names(), IN_SAVE);
	await viewer.press("0");
	assert.deepEqual(await viewer.names(), ALL);

	// Letters in the field are not commands.
	await viewer.press("/", "l", "o", "a", "d");
	assert.equal(await viewer.text("#matched"), "30.00% matched");
	await viewer.press("Escape");
	assert.equal(await viewer.text("#matched"), "");
	await viewer.press("Control+f", "w");
	assert.equal(await viewer.text("#matched"), "40.00% matched");
});

viewerTest("search is plain text, with switches for regex and case", async (viewer) => {
	await viewer.open("c++ 10\nVec::operator[] 20\nabc;abc;abc 30\na.c 40\n", "--search-color", "#00ff00");
	assert.equal(await viewer.search("operator[]"), "20.00% matched");
	assert.equal((await viewer.box("Vec::operator[]")).fill, "rgb(0,255,0)");
	assert.notEqual((await viewer.box("c++")).fill, "rgb(0,255,0)");
	assert.equal(await viewer.search("C++"), "10.00% matched");
	assert.equal(await viewer.search("a.c"), "40.00% matched");
	assert.equal(await viewer.search("all"), "No match");
	await viewer.button("Regular expression").click();
	assert.equal(await viewer.search("^A.c"), "70.00% matched");
	assert.equal(await viewer.search("(a"), "Not a valid expression");
	await viewer.button("Match case").click();
	assert.equal(await viewer.search("^A.c"), "No match");
});

viewerTest("a name too long for a regular expression can be searched for", async (viewer) => {
	const name = "Box<".repeat(10000);
	await viewer.open(`${name} 1\nrest 3\n`);
	assert.equal(await viewer.search(name), "25.00% matched");
	await viewer.press("Alt+r");
	assert.equal(await viewer.text("#matched"), "Not a valid expression");
}, { chromiumOnly: true });

viewerTest("a byte that is not text differs from the name that spells it", async (viewer) => {
	await viewer.open(Buffer.from("\x1b;raw 1\n\\x1b;spelt 3\n", "latin1"));
	await viewer.click("raw");
	assert.deepEqual(await viewer.names(), ["\\x1b", "all", "raw"]);
	await viewer.press("4");
	assert.equal((await viewer.rows()).length, 4);
});

viewerTest("next and previous match go round", async (viewer) => {
	await viewer.open(STACKS);
	await viewer.search("a");
	const seen = [];
	for (const key of [...Array(7).fill("Enter"), ...Array(3).fill("Shift+Enter")]) {
		await viewer.press(key);
		seen.push(await viewer.subject());
	}
	assert.deepEqual(seen, ["main", "load", "parse", "malloc", "save", "malloc", "main", "malloc", "save", "malloc"]);

	await viewer.visit("view=bottom-up&search=load");
	await viewer.press("n");
	assert.match(await viewer.figures(), /^Total 10 samples/);
	await viewer.press("n");
	assert.match(await viewer.figures(), /^Total 20 samples/);
	await viewer.button("Previous match").click();
	assert.match(await viewer.figures(), /^Total 10 samples/);
});

viewerTest("frames too narrow to draw are found, counted and zoomed into", async (viewer) => {
	const narrow = Array.from({ length: 20000 }, (_, i) => `top;leaf${i} 1\n`).join("");
	await viewer.open(`${narrow}rest 20000\n`);
	assert.deepEqual(await viewer.names(), ["all", "rest", "top"]);
	assert.equal(await viewer.search("leaf"), "50.00% matched");
	const { x, y, width } = await viewer.page.locator(".pep-sheet").boundingBox();
	await viewer.page.mouse.click(x + width * 0.75, y + 8);
	assert.match((await viewer.names()).join(), /^all,leaf\d+,top$/);

	await viewer.open(WITH_GIANT);
	assert.equal((await viewer.staticBoxes()).length, 2);
	await viewer.search("encode");
	await viewer.press("Enter");
	assert.equal((await viewer.box("encode")).label, "encode");
});

viewerTest("the numbers stay in view on a stack of 100,000 frames", async (viewer) => {
	await viewer.open(`${Array.from({ length: 100000 }, (_, i) => `f${i}`).join(";")} 1\n`);
	await viewer.hover("f3");
	assert.equal(await viewer.subject(), "f3");
	await viewer.search("f99999");
	await viewer.press("Enter");
	await viewer.page.locator(".pep-pane text", { hasText: "f99999" }).waitFor();
	await viewer.hover("f99990");
	assert.equal(await viewer.subject(), "f99990");
	const footer = await viewer.page.locator("footer").boundingBox();
	assert.ok(footer.y + footer.height <= 800);
	assert.ok((await viewer.boxes()).length < 100);
});

viewerTest("a crowded graph is drawn, and its narrow boxes answer the pointer", async (viewer) => {
	await viewer.open(Array.from({ length: 500 }, (_, i) => `f${1000 + i} 1\n`).join(""), "--colors", "blue");
	const { x, y } = await viewer.page.locator(".pep-sheet").boundingBox();
	await viewer.page.mouse.move(x + 1, y + 8);
	assert.equal(await viewer.page.getAttribute(".pep-sheet", "title"), "f1000 (1 sample, 0.20%)");
	const pixel = await viewer.page.$eval(".pep-pane canvas", (canvas) =>
		[...canvas.getContext("2d").getImageData(0, 8, 1, 1).data.slice(0, 3)]);
	assert.equal(`rgb(${pixel})`, (await viewer.staticBoxes())[1].fill);
});

viewerTest("narrow boxes with gaps between them still show", async (viewer) => {
	await viewer.open("main;work 1\nmain 1\n".repeat(6000), "--flamechart");
	const inked = await viewer.page.$eval(".pep-pane canvas", (canvas) => {
		const { width } = canvas;
		const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 8, width, 8).data.buffer);
		const paper = pixels[7 * width];
		return pixels.slice(0, width).filter((pixel) => pixel !== paper).length / width;
	});
	assert.ok(inked > 0.5, `${inked} of the row has ink`);
});

viewerTest("the full name can be copied", async (viewer) => {
	const name = `std::vector<${"long, ".repeat(100)}int>::push_back`;
	const clipboard = () => viewer.page.evaluate(() => navigator.clipboard.readText());
	await viewer.open(`main;${name}_[i] 1\n`);
	assert.equal((await viewer.box(name)).label, "std::vector<…>::push_back");
	await viewer.hover(name);
	assert.equal(await viewer.subject(), name);
	await viewer.press("c");
	await viewer.page.getByText("Copied").waitFor();
	assert.equal(await clipboard(), name);
	await viewer.click("main", { button: "right" });
	await viewer.page.getByRole("menuitem", { name: "Copy the full name" }).click();
	assert.equal(await clipboard(), "main");
}, { permissions: ["clipboard-read", "clipboard-write"] });
