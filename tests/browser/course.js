// Grades a throw-away class with the real binary.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

/** Text that would run, load or end something if a page took it for markup. */
export const MARKUP = `</pre></script><script>document.title="ran"</script><img src=x onerror=alert(1)>&amp;{{7*7}}`;
export const ODD_ID = `<img src=x onerror=alert(1)> "#?%41 é`;
export const CLASS_SIZE = 64;

const ASSIGNMENT = `format = 1
name = "sum"
title = "Running <sum>"

[reference]
source = "solution.py"

[[item]]
id = "adding"
title = "Adds"
points = 6
cases = ["mixed"]

[[item]]
id = "zero"
title = "Starts from zero"
points = 4
cases = ["minus"]
`;

/** @type {(sum: string) => string} */
const program = (sum) => `total = 0
while (line := input("Number: ")) != "q":
    n = int(line)
    total += n
    print("Sum:", ${sum})
`;

/** Returns a new folder whose `out/` holds the results. */
export function gradeClass() {
  /** @type {Record<string, string>} */
  const files = {
    "sum/assignment.toml": ASSIGNMENT,
    "sum/solution.py": program("total"),
    "sum/cases/mixed.in": "5\n2\n-9\n4\nq\n",
    "sum/cases/minus.in": "-3\nq\n",
    "class/no-minus.py": program("abs(total)"),
    "class/zoë.py": program("n"),
    "class/broken.py": `print(${MARKUP})\n`,
    [`class/${ODD_ID}/main.py`]: program(`'${MARKUP}'`),
    "out/policy.toml": `format = 1\n[[override]]\nstudent = '${ODD_ID}'\nadd = 0.5\ncomment = '${MARKUP}'\n`,
  };
  for (let n = 1; n <= CLASS_SIZE - 4; n++) files[`class/s${n}.py`] = program("total");
  return grade(files);
}

/** Like `gradeClass`, for a week that needs a person: a question, a failed build, a common mistake, an item by hand. */
export function gradeWeek() {
  /** @type {(even: string, odd: string, n?: string) => string} */
  const parity = (even, odd, n = "n") => `n = int(input("Number: "))\nprint("${even}" if n % 2 == 0 else "${odd}")\nprint(${n} * 2)\n`;
  const items = ASSIGNMENT.replace("format = 1", "format = 2").replace(`["mixed"]`, `["a", "b", "c", "d"]`);
  return grade({
    "sum/assignment.toml": `${items}\n[[item]]\nid = "style"\ntitle = "Style"\npoints = 5\nby_hand = true\n`,
    "sum/solution.py": parity("even", "odd"),
    ...Object.fromEntries(Object.entries({ a: 14, b: 37, c: 52, d: 95, minus: -63 }).map(([name, n]) => [`sum/cases/${name}.in`, `${n}\n`])),
    "class/right.py": parity("even", "odd"),
    "class/own-words.py": parity("tick", "tock"),
    "class/same-words.py": parity("tick", "tock"),
    "class/no-minus.py": parity("even", "odd", "abs(n)"),
    "class/no-minus-too.py": parity("even", "odd", "abs(n)"),
    "class/broken.py": `print(${MARKUP})\n`,
    "class/markup.py": `input("Number: ")\nprint('${MARKUP}')\n`,
  });
}

/** Like `gradeClass`, for grading by hand: eight students, a bank of two comments, and a program that crashes. */
export function gradeByHand() {
  const names = ["ann", "bea", "cyd", "dov", "eli", "fay", "gus", "hal"];
  const crashes = `input("Number: ")\ninput("Wait? ")\nraise ValueError\n`;
  return grade({
    "sum/assignment.toml": `${ASSIGNMENT}\n[[item]]\nid = "style"\ntitle = "Style"\npoints = 10\nby_hand = true\n`,
    "sum/solution.py": program("total"),
    "sum/cases/mixed.in": "5\n2\nq\n",
    "sum/cases/minus.in": "-3\nq\n",
    ...Object.fromEntries(names.map((name) => [`class/${name}.py`, name === "hal" ? crashes : `# By ${name}\n${program("total")}`])),
    "out/policy.toml": ["Name it.", "Explain it."].map((text, id) => `[[bank]]\nid = "c${id}"\ntext = "${text}"\nitem = "style"\npoints = -1\n`).join(""),
  });
}

const BINARY = process.env.FRAMEGRADE ?? "framegrade";
/** @type {(root: string) => {cwd: string, env: NodeJS.ProcessEnv}} */
const within = (root) => ({ cwd: root, env: { ...process.env, XDG_CACHE_HOME: join(root, "cache") } });

/** @type {(root: string, ...words: string[]) => string} */
export const framegrade = (root, ...words) => execFileSync(BINARY, words, { ...within(root), encoding: "utf8" });

/** @type {(files: Record<string, string>) => string} */
function grade(files) {
  const root = mkdtempSync(join(tmpdir(), "framegrade-pages-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  framegrade(root, "record", "sum");
  framegrade(root, "grade", "sum", "class", "--out", "out");
  return root;
}

/** @type {(root: string) => Promise<{address: string, stop: () => Promise<unknown>}>} */
export async function openDesk(root) {
  const desk = spawn(BINARY, ["desk", "out"], { ...within(root), stdio: ["ignore", "pipe", "inherit"] });
  const [address] = await once(createInterface(desk.stdout), "line");
  return { address, stop: () => (desk.kill("SIGINT"), once(desk, "exit")) };
}
