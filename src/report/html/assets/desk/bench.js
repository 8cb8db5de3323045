// What a page about one student adds at the desk: choosing a line, the running score, and the program to play.

/** @type {(selector: string) => HTMLInputElement} */
const one = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
const lines = () => /** @type {HTMLElement[]} */ (Array.from(document.querySelectorAll("[data-file] .line")));

const sitting = one(".sitting")?.dataset;
const blind = sitting?.blind === "1";
/** Which of all the lines is chosen; -1 for none. */
let chosen = -1;

function draw() {
  one(".line.chosen")?.classList.remove("chosen");
  lines()[chosen]?.classList.add("chosen");
  if (!sitting) return;
  if (chosen >= 0) one("#place").textContent = `A comment goes to line ${lines()[chosen].dataset.line}. Escape makes it one on the whole.`;
  const score = one("#grade [name=score]");
  const sum = score.valueAsNumber + Number(one("#commented").textContent);
  one("#tally").value = Number.isNaN(sum) ? "–" : String(Math.round(Math.max(0, Math.min(sum, Number(score.max))) * 100) / 100);
}

/** @type {(at: number) => void} */
function choose(at) {
  chosen = at;
  const line = lines()[at];
  line?.scrollIntoView({ block: "nearest" });
  one("#spoken").textContent = line ? `Line ${line.dataset.line}: ${line.textContent}` : "No line is chosen";
  if (sitting && !line) one("#place").textContent = "A comment is on the work as a whole.";
  draw();
}

document.addEventListener("refreshed", draw);
document.addEventListener("input", draw);
document.addEventListener("click", ({ target }) => {
  const at = lines().indexOf(/** @type {HTMLElement} */ (target));
  if (at >= 0 && !getSelection()?.toString()) choose(at === chosen ? -1 : at);
});
document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (target.closest("dialog")) return;
  if (step && target.closest("[data-file]")) {
    const first = lines().findIndex((line) => target.contains(line));
    choose(chosen < 0 ? first : Math.max(0, Math.min(chosen + step, lines().length - 1)));
  } else if (event.key === "Escape") choose(-1);
  else if (sitting && event.key === "Enter" && !target.closest("a, button, input, select, summary")) one("#grade").closest("form")?.requestSubmit();
  else return;
  event.preventDefault();
});

if (sitting) {
  // The address must name this student, or a reload would show the next who waits.
  const wished = localStorage.getItem("blind") === "1";
  if (wished && !new URLSearchParams(location.search).has("blind")) location.replace(`${location.href}${location.search ? "&" : "?"}blind=1`);
  else localStorage.setItem("blind", sitting.blind ?? "0");
  history.replaceState(null, "", sitting.here);
  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLSelectElement) || !target.dataset.go) return;
    const address = new URL(location.href);
    address.searchParams.set(target.dataset.go, target.value);
    location.assign(address);
  });
  one("[data-file] pre")?.focus({ preventScroll: true });
}
draw();

const screen = one("#screen");
const typed = one("#type [name=line]");
/** The number of the run that waits for a line; 0 for none. */
let run = 0;
let asking = Promise.resolve();

/** @type {(tag: string, text: string, kind?: string) => void} */
const print = (tag, text, kind = "") => screen.append(Object.assign(document.createElement(tag), { textContent: text, className: kind }));

/** @type {(ask: object) => Promise<Response>} */
const send = (ask) => fetch(`${one("#desk").dataset.root}play`, { method: "POST", body: JSON.stringify(ask), keepalive: true });

/** @type {(ask: object) => Promise<void>} */
async function play(ask) {
  /** @type {{error?: string, run?: number, news?: {turns: [string | null, string][], note: string | null, ended: string | null}}} */
  const answer = await send(ask).then((response) => response.json()).catch(() => ({ error: "The desk does not answer." }));
  if (!run) screen.replaceChildren();
  if (answer.news?.note) print("span", answer.news.note, "aside");
  for (const [line, output] of answer.news?.turns ?? []) {
    if (line !== null) print("b", `${line}\n`);
    print("span", output);
  }
  const over = answer.error ?? (answer.news?.ended && `The program ${answer.news.ended}.`);
  if (over) print("span", over, "aside");
  run = over ? 0 : (answer.run ?? 0);
  for (const control of document.querySelectorAll("#type :is(input, button)")) control.toggleAttribute("disabled", !run);
  screen.scrollTop = screen.scrollHeight;
}

function stop() {
  if (run) send({ do: "stop", run }).catch(() => {});
  run = 0;
}

function start() {
  stop();
  screen.replaceChildren();
  print("span", "Starting…", "aside");
  const [student, replay] = [one("#console").dataset.student, one("#start [name=replay]").checked];
  return play({ do: "start", student, case: one("#start [name=case]").value || null, replay, blind });
}

/** @type {(line: string | null) => void} */
function type(line) {
  asking = asking.then(() => (run ? play({ do: "type", run, line }) : undefined));
}

one("#start").addEventListener("submit", (event) => {
  event.preventDefault();
  asking = asking.then(start).then(() => (run ? typed : screen).focus());
});
one("#type").addEventListener("submit", (event) => {
  event.preventDefault();
  type(typed.value);
  typed.value = "";
});
one("#end-input").addEventListener("click", () => type(null));
window.addEventListener("pagehide", stop);
if ("auto" in one("#console").dataset) asking = start();
