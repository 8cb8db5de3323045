const { Worker } = require("worker_threads");
const { setTimeout: pause } = require("timers/promises");

const cells = new Int32Array(new SharedArrayBuffer(4));
console.log(Atomics.wait(cells, 0, 0, 10), Atomics.wait(cells, 0, 1, 60000), Atomics.wait(cells, 0, 0, -1));
const code = "const cells = require('worker_threads').workerData; Atomics.store(cells, 0, 1); Atomics.notify(cells, 0);";
const worker = new Worker(code, { eval: true, workerData: cells });
console.log(Atomics.wait(cells, 0, 0, 60000) !== "timed-out", cells[0], worker instanceof Worker);

const control = new AbortController();
pause(60000, "late", { signal: control.signal }).catch((error) => console.log(error.name, error.code));
pause(60000, "never", { ref: false }).then(console.log);
pause(10, "soon", {}).then(console.log).then(() => control.abort());
