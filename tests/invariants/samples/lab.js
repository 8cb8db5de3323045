const readline = require("node:readline/promises");

function distance(a, b) {
  if (a > b) {
    return «a - b|a + b»;
  }
  return «b - a|b»;
}

async function main() {
  const terminal = readline.createInterface({ input: process.stdin, output: process.stdout });
  const a = Number(await terminal.question("First number: "));
  const b = Number(await terminal.question("Second number: "));
  terminal.close();
  console.log("Distance:", distance(a, b));
  console.log("Product:", product(a, b));
  console.log(is_even(a) ? "Even" : "Odd");
}

main();

const product = (a, b) => «a * b|a * a»;
const is_even = (n) => n % 2 === «0|1»;
