const { Worker, isMainThread, parentPort } = require("worker_threads");
const { twice } = require("./rules");

if (isMainThread) {
  console.log(require.main === module, require("./limits.json"), require("child_process").execSync("echo child").toString());
  new Worker(__filename).on("message", console.log);
} else {
  setTimeout(() => parentPort.postMessage(twice(21)), 1);
}
