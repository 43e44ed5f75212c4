// A workload for node: classes, closures, recursion, regular expressions and
// JSON. Runs for the seconds of CPU time that its argument gives.
"use strict";

class Matrix {
	/** @param {number} size */
	constructor(size) {
		this.size = size;
		this.cells = Float64Array.from({ length: size * size }, (_, i) => i % 7);
	}

	/** @param {Matrix} other */
	multiply(other) {
		const n = this.size;
		const product = new Matrix(n);
		for (let i = 0; i < n; i++)
			for (let j = 0; j < n; j++) {
				let sum = 0;
				for (let k = 0; k < n; k++) sum += this.cells[i * n + k] * other.cells[k * n + j];
				product.cells[i * n + j] = sum;
			}
		return product;
	}
}

/** @type {(n: number) => number} */
const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));

/** @param {number} length */
function roundTrip(length) {
	const rows = Array.from({ length }, (_, id) => ({ id, text: `a${id}; b` }));
	return JSON.parse(JSON.stringify(rows));
}

/** @param {{text: string}[]} rows */
function scan(rows) {
	return rows.filter((row) => /^a(\d+); (b|c)$/.test(row.text)).length;
}

let total = 0;
while (process.cpuUsage().user < Number(process.argv[2] ?? 1) * 1e6)
	total += new Matrix(150).multiply(new Matrix(150)).cells[1] + fib(29) + scan(roundTrip(20000));
console.log(total);
