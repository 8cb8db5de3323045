// Grades a throw-away class with the real binary.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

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
  const root = mkdtempSync(join(tmpdir(), "framegrade-pages-"));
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
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const options = { cwd: root, env: { ...process.env, XDG_CACHE_HOME: join(root, "cache") } };
  const framegrade = process.env.FRAMEGRADE ?? "framegrade";
  execFileSync(framegrade, ["record", "sum"], options);
  execFileSync(framegrade, ["grade", "sum", "class", "--out", "out"], options);
  return root;
}
