// The student's program, played in the page. The console keeps the keyboard until it is left, also after a crash.

/** @typedef {{error?: string, run?: number, news?: {turns: [string | null, string][], note: string | null, ended: string | null}}} News */

/** @type {(selector: string) => HTMLInputElement} */
const one = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));

const screen = one("#screen");
const typed = one("#type [name=line]");
/**
 * The program that is running, if one is. Its `number` is 0 while it starts, and its lines are sent one after another.
 * @type {{number: number, asking: Promise<void>} | undefined}
 */
let run;

/**
 * Prints above the lines that were typed and that the program has not yet answered.
 * @type {(tag: string, text: string, kind?: string) => void}
 */
function print(tag, text, kind = "") {
  const element = Object.assign(document.createElement(tag), { textContent: text, className: kind });
  screen.insertBefore(element, kind === "pending" ? null : screen.querySelector(".pending"));
  screen.scrollTop = screen.scrollHeight;
}

/** @type {(ask: object) => Promise<News>} */
const send = (ask) =>
  fetch(`${one("#desk").dataset.root}play?blind=${one("#desk").dataset.blind}`, { method: "POST", body: JSON.stringify(ask), keepalive: true })
    .then((response) => response.json())
    .catch(() => ({ error: "The desk does not answer." }));

/** @type {(now: typeof run) => void} */
function setRun(now) {
  run = now;
  for (const control of ["#stop", "#end-input"]) one(control).disabled = !run;
}

/** @type {(why: string) => void} */
function end(why) {
  for (const line of screen.querySelectorAll(".pending")) line.className = "";
  print("span", `${why} Escape leaves the console.`, "aside");
  setRun(undefined);
}

/** @type {(own: NonNullable<typeof run>, ask: object) => Promise<void>} */
async function play(own, ask) {
  if (own !== run) return;
  const { error, news, run: number = 0 } = await send(ask);
  // It was stopped while it started, so the desk has not been told.
  if (own !== run) return void (own.number || send({ do: "stop", run: number }));
  screen.querySelector(own.number ? ".pending" : ".starting")?.remove();
  own.number = number;
  if (news?.note) print("span", news.note, "aside");
  for (const [line, output] of news?.turns ?? []) {
    if (line !== null) print("b", `${line}\n`);
    print("span", output);
  }
  const over = error ?? (news?.ended && `The program ${news.ended}.`);
  if (over) end(over);
}

function stop() {
  if (run?.number) void send({ do: "stop", run: run.number });
  screen.querySelector(".starting")?.remove();
  if (run) end("The program was stopped.");
}

function start() {
  stop();
  screen.replaceChildren();
  print("span", "Starting…", "aside starting");
  const [student, replay] = [one("#console").dataset.student, one("#start [name=replay]").checked];
  const own = { number: 0, asking: Promise.resolve() };
  setRun(own);
  own.asking = play(own, { do: "start", student, case: one("#start [name=case]").value || null, replay });
}

/** @type {(line: string | null) => void} */
function type(line) {
  const own = run;
  typed.focus();
  if (!own) return print("span", "No program is running. Start one, or press Escape to leave the console.", "aside");
  print("b", `${line ?? "Ctrl-D"}\n`, "pending");
  own.asking = own.asking.then(() => play(own, { do: "type", run: own.number, line }));
}

one("#start").addEventListener("submit", (event) => {
  event.preventDefault();
  start();
  typed.focus();
});
one("#type").addEventListener("submit", (event) => {
  event.preventDefault();
  type(typed.value);
  typed.value = "";
});
one("#end-input").addEventListener("click", () => type(null));
one("#stop").addEventListener("click", () => {
  typed.focus();
  stop();
});
// Whoever clicks the screen means to type.
screen.addEventListener("click", () => getSelection()?.toString() || typed.focus());
window.addEventListener("pagehide", stop);
if ("auto" in one("#console").dataset) start();
