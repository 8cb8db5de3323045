// Reports each request for a random number, and takes its answer from framegrade. `src/build/draws.rs` describes the
// two files.
"use strict";

const { appendFileSync, readFileSync, writeFileSync } = require("node:fs");

const ANSWERS = `${process.cwd()}/.framegrade-answers`;
const LOG = `${process.cwd()}/.framegrade-draws`;
let drawsLeft = 200;

/**
 * The number that the program gets for `request`.
 * @param {string} request
 * @param {number} usual
 */
function steered(request, usual) {
  if (drawsLeft <= 0) {
    return usual;
  }
  try {
    const lines = readFileSync(ANSWERS, "utf8").split("\n");
    const at = lines.findIndex((line) => /^[1+]/.test(line) && request.startsWith(line.slice(1).split("\t")[0]));
    const answer = at < 0 ? NaN : Number(lines[at].split("\t")[1]);
    if (at >= 0 && lines[at][0] === "1") {
      lines[at] = `-${lines[at].slice(1)}`;
      writeFileSync(ANSWERS, lines.join("\n"));
    }
    const value = Number.isNaN(answer) ? usual : answer;
    appendFileSync(LOG, `${request}\t${value}\n`);
    drawsLeft -= 1;
    return value;
  } catch {
    // Outside a game of chance there is no file of answers.
    drawsLeft = 0;
    return usual;
  }
}

module.exports = { steered };
