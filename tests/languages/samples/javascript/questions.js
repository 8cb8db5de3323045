const terminal = require("readline").createInterface({ input: process.stdin, output: process.stdout });
terminal.question("First: ", (a) => {
  terminal.question("Second: ", (b) => {
    console.log("Größe:", Number(a) + Number(b), [a, { b }]);
    terminal.close();
  });
});
terminal.on("close", () => console.log("closed"));
process.on("beforeExit", () => console.log("before exit"));
process.on("exit", (code) => console.log("exit", code));
