// Turns the listing of every case into a player that shows one turn at a time.

/** @typedef {[number, number, number]} Place A case, one of its turns, and one of that turn's frames. */

/** @type {(within: ParentNode | undefined, selector: string) => HTMLElement[]} */
const all = (within, selector) => Array.from(within?.querySelectorAll(selector) ?? [], (e) => /** @type {HTMLElement} */ (e));
/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(text: string | undefined) => number[]} */
const numbers = (text) => (text ?? "0 0").split(" ").map(Number);

const cases = all(document, ".case");
/** @type {Place} */
let place = [0, 0, 0];

/** @type {(c: number) => HTMLElement[]} */
const turnsOf = (c) => all(cases[c], ".turn");

/** @type {(c: number) => Place} */
function opening(c) {
  const [turn, frame] = numbers(cases[c].dataset.opening);
  return [c, turn, frame];
}

/**
 * Every place in a case, in order. A turn that prints nothing is one place, which differs if the turn does.
 * @type {(c: number) => {place: Place, differs: boolean}[]}
 */
function placesOf(c) {
  return turnsOf(c).flatMap((turn, t) => {
    const differs = all(turn, ".frame").map((frame) => frame.classList.contains("differs"));
    return (differs.length ? differs : [turn.classList.contains("differs")]).map((differs, f) => ({ place: /** @type {Place} */ ([c, t, f]), differs }));
  });
}

/**
 * A turn's first frame that differs, or else its first.
 * @type {(t: number) => Place | undefined}
 */
function turnAt(t) {
  const frames = placesOf(place[0]).filter((other) => other.place[1] === t);
  return (frames.find((frame) => frame.differs) ?? frames[0])?.place;
}

/** Where each button leads from here; nowhere, at an end. */
function destinations() {
  const places = placesOf(place[0]);
  const here = places.findIndex((other) => other.place[1] === place[1] && other.place[2] === place[2]);
  const nextCase = place[0] + 1 < cases.length ? opening(place[0] + 1) : undefined;
  return new Map([
    ["turn-back", turnAt(place[1] - 1)],
    ["turn-on", turnAt(place[1] + 1)],
    ["frame-back", places[here - 1]?.place],
    ["frame-on", places[here + 1]?.place],
    ["difference", places.slice(here + 1).find((other) => other.differs)?.place ?? nextCase],
  ]);
}

/** @type {(c: number) => void} */
function drawTimeline(c) {
  const buttons = turnsOf(c).map((turn, t) => {
    const button = document.createElement("button");
    const differs = turn.classList.contains("differs");
    const typed = all(turn, ".typed kbd").map((key) => key.textContent).join(" ") || (t ? "…" : "start");
    button.textContent = differs ? `≠ ${typed}` : typed;
    button.ariaLabel = `Step ${turn.dataset.step}: ${typed}${differs ? ", differs" : ""}`;
    button.classList.toggle("differs", differs);
    if (turn.dataset.leftOut) button.dataset.leftOut = turn.dataset.leftOut;
    button.addEventListener("click", () => show(turnAt(t)));
    return button;
  });
  part("timeline").replaceChildren(...buttons);
}

/**
 * Scrolls a turn, and not the page, to one of its frames.
 * @type {(frame: HTMLElement) => void}
 */
function centre(frame) {
  const stage = /** @type {HTMLElement} */ (frame.parentElement);
  const spare = Math.max(all(stage, ".heads")[0].offsetHeight, (stage.clientHeight - frame.offsetHeight) / 2);
  stage.scrollTop = frame.offsetTop - spare;
}

/** @type {(to: Place | undefined) => void} */
function show(to) {
  if (!to) return;
  const [c, t] = to;
  const turns = turnsOf(c);
  const frames = all(turns[t], ".frame");
  const f = Math.max(0, Math.min(to[2], frames.length - 1));
  if (!cases[c].classList.contains("current")) drawTimeline(c);
  place = [c, t, f];
  for (const old of all(part("player"), ".current")) old.classList.remove("current");
  for (const now of [cases[c], turns[t], frames[f]]) now?.classList.add("current");
  /** @type {HTMLSelectElement} */ (part("case")).selectedIndex = c;
  all(part("timeline"), "button").forEach((button, index) => {
    button.ariaCurrent = String(index === t);
    if (index === t) part("timeline").scrollLeft = button.offsetLeft - part("timeline").clientWidth / 2;
  });
  if (frames.length) centre(frames[f]);
  for (const [id, destination] of destinations()) part(id).ariaDisabled = String(!destination);
  const frame = frames.length ? `, part ${f + 1} of ${frames.length}: ${all(frames[f], ".name")[0].textContent}` : "";
  part("position").textContent = `Step ${turns[t]?.dataset.step ?? 0} of ${turns.at(-1)?.dataset.step ?? 0}${frame}`;
}

/** @type {(event: KeyboardEvent) => void} */
function onKey(event) {
  /** @type {Record<string, string | undefined>} */
  const keys = { ArrowLeft: "turn-back", ArrowRight: "turn-on", ArrowUp: "frame-back", ArrowDown: "frame-on", n: "difference" };
  const id = keys[event.key];
  const target = /** @type {HTMLElement} */ (event.target);
  const usesKeys = target.matches("select") || (target.matches(".stage") && id?.startsWith("frame"));
  if (!id || usesKeys || event.altKey || event.ctrlKey || event.metaKey || !destinations().get(id)) return;
  event.preventDefault();
  show(destinations().get(id));
  // What had the focus may have left with its turn or its case.
  if (!target.offsetParent) part("player").focus({ preventScroll: true });
}

/** @type {(link: HTMLElement) => Place} */
const placeOf = (link) => /** @type {Place} */ (numbers(link.dataset.place));

function start() {
  const player = part("player");
  const replays = all(document, ".replay");
  player.classList.add("stepping");
  all(player, ".controls")[0].hidden = false;
  player.addEventListener("keydown", onKey);
  for (const id of destinations().keys()) part(id).addEventListener("click", () => show(destinations().get(id)));
  part("case").addEventListener("change", () => show(opening(/** @type {HTMLSelectElement} */ (part("case")).selectedIndex)));
  for (const link of replays) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      show(placeOf(link));
      player.focus({ preventScroll: true });
      player.scrollIntoView();
    });
  }
  show(replays.length ? placeOf(replays[0]) : opening(0));
}

if (cases.length) start();
