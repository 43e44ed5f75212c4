// Starts the Chromium that is installed, for the tests and the benchmark.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { chromium } = require("playwright-core");

/** $CHROMIUM, or the first one on PATH; undefined if there is none. */
function findChromium() {
	const folders = (process.env.PATH ?? "").split(path.delimiter);
	return process.env.CHROMIUM || ["chromium", "chromium-browser", "google-chrome"]
		.flatMap((name) => folders.map((folder) => path.join(folder, name)))
		.find((file) => fs.existsSync(file));
}

function launchChromium() {
	return chromium.launch({
		executablePath: findChromium(),
		args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
	});
}

module.exports = { findChromium, launchChromium };
