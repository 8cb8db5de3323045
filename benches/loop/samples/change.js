const readline = require("node:readline");

async function main() {
  const lines = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  let due = 50;
  while (due > 0) {
    console.log("Amount due:", due);
    process.stdout.write("Coin: ");
    const coin = Number((await lines.next()).value);
    if (Number.isNaN(coin)) throw new Error("no coin");
    if (coin === 5 || coin === 10 || coin === 25) due -= coin;
  }
  let change = -due;
  let coins = 0;
  while (change >= 5) {
    change -= 5;
    coins += 1;
  }
  console.log("Nickels back:", coins);
  process.exit(0);
}

main();
