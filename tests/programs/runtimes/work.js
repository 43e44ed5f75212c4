// Spends three quarters of SECONDS of CPU time in hot: work.js SECONDS [STATUS].
"use strict";

// Code this long is never inlined, so both functions keep their frames.
function define(name, rounds) {
  const step = "x = (x * 31 + i) | 0;".repeat(200);
  return new Function(`return function ${name}(x) { for (let i = 0; i < ${rounds}; i++) { ${step} } return x; }`)();
}

const hot = define("hot", 6000);
const cold = define("cold", 2000);

function main() {
  const end = process.cpuUsage().user + Number(process.argv[2]) * 1e6;
  let x = 1;
  while (process.cpuUsage().user < end) x = cold(hot(x));
  console.log("done", process.env.NODE_OPTIONS);
  process.exitCode = Number(process.argv[3] ?? 0);
}

main();
