import { createInterface } from "node:readline";
import { stdin } from "node:process";
import { setTimeout as pause } from "node:timers/promises";
import { writeFile, readFile } from "node:fs/promises";

for await (const line of createInterface({ input: stdin, crlfDelay: Infinity })) {
  await writeFile("kept.txt", await pause(5, line));
  console.log(await readFile("kept.txt", "utf8"));
}
console.log("end");
