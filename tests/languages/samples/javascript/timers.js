const { promisify } = require("util");
const order = [];
setTimeout(() => order.push("first"));
setTimeout(() => order.push("second"), 1);
setTimeout((word) => order.push(word), 20, "late");
clearTimeout(setTimeout(() => order.push("cleared"), 2));
clearTimeout(Number(setTimeout(() => order.push("cleared by number"), 2)));
setTimeout(() => order.push("never"), 100000).unref();
Promise.resolve().then(() => order.push("promise"));
process.nextTick(() => order.push("tick"));
let count = 0;
const counting = setInterval(() => ++count === 3 && clearInterval(counting), 1);
let isDone = false;
setTimeout(() => (isDone = true), 1);
(function spin() {
  if (!isDone) setImmediate(spin);
})();
try {
  setTimeout("text");
} catch (error) {
  console.log(error.code);
}
(async () => {
  while (count < 3 || order.length < 5) await promisify(setTimeout)(10);
  console.log(order, count);
})();
