// Turns a button's order into a form, shows what it would change, saves it, and brings the page up to date.

/**
 * @typedef {object} Order
 * @property {string} [do] By default `put`.
 * @property {string} [kind] The policy's table or key.
 * @property {string} [form] By default that of the kind, or else `confirm`.
 * @property {string} [title]
 * @property {string[]} [students]
 * @property {Record<string, unknown>} [values]
 * @property {string[]} [seen] The lines that it may replace.
 * @property {boolean} [now] Save without a form.
 * @property {boolean} [placed] It goes to the chosen line of the source.
 * @property {boolean} [chosen] Its answers are those that are chosen on its card.
 * @property {boolean} [slow] Its preview runs programs.
 * @property {string | null} [given] The line to remove instead, where no line of the source is chosen.
 * @property {string} [line]
 * @property {string} [action]
 */
/** @typedef {{error?: string, saved?: boolean, said?: string, action?: string, preview?: string, seen?: string[], path?: string, name?: string, remarks?: string[]}} Answer */

/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const one = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));
/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const every = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @type {(text: string) => string} */
const plain = (text) => text.replace(/`([^`]*)`/g, "‘$1’");

const { root, view } = one("#desk").dataset;
const dialog = /** @type {HTMLDialogElement} */ (one("#dialog"));
const form = /** @type {HTMLFormElement} */ (one("form", dialog));
const by = /** @type {HTMLInputElement} */ (one("#by"));
const [effect, fault, save] = [one("#effect"), one("#fault"), one("#save")];

/** The order that the dialog is about. `shown` says which values its preview is of. */
let open = { order: /** @type {Order} */ ({}), fields: form.querySelector("fieldset"), slow: false, shown: "", asked: 0 };
/** Saves follow each other, however fast the keys come. */
let saving = Promise.resolve();
let lastAction = "";
/** The page is on its way to the next student, so a key that is meant for them must not act on this one. */
let leaving = false;

/** @type {(path: string, body: BodyInit) => Promise<Answer>} */
async function post(path, body) {
  try {
    const response = await fetch(root + path, { method: "POST", body });
    return response.headers.get("content-type") === "application/json" ? await response.json() : { error: await response.text() };
  } catch {
    return { error: "The desk does not answer, so this may not be saved. Start it again with framegrade desk." };
  }
}

/** @type {(order: Order, really: boolean) => Promise<Answer>} */
function send(order, really) {
  const sitting = one(".sitting")?.dataset;
  const seen = [...(order.seen ?? []), ...JSON.parse(sitting?.seen ?? "[]")];
  const page = { by: by.value, files: one(".tabs").dataset.files, blind: sitting?.blind === "1" };
  return post("act", JSON.stringify({ do: "put", ...order, ...page, seen, save: really }));
}

/** @type {(answer: Answer) => void} */
function tell({ said, error, action }) {
  lastAction = action ?? "";
  one("#said").textContent = one("#spoken").textContent = plain(error ?? said ?? "");
  one("#undo").hidden = !action;
  one("#toast").classList.toggle("failed", Boolean(error));
  one("#toast").hidden = false;
}

/**
 * Shows what a save has brought about: in place where the page has parts for that, else by loading it, or `next`.
 * @type {(answer: Answer, next?: string) => Promise<void>}
 */
async function showSaved(answer, next) {
  if (answer.error) return tell(answer);
  if (next || !one("main[data-live], main [data-live]")) {
    sessionStorage.setItem("said", JSON.stringify(answer));
    return next ? location.assign(next) : location.reload();
  }
  const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const focusable = () => every("main :is(a, button, input, [tabindex])");
  const focused = focusable().indexOf(/** @type {HTMLElement} */ (document.activeElement));
  const task = every(".task").findIndex((card) => card.matches(":focus-within"));
  const scrolled = every("[data-file] pre").map((code) => code.scrollTop);
  for (const part of every("[data-live]").filter((part) => !dialog.open || !dialog.contains(part))) {
    part.replaceWith(one(`[data-live="${part.dataset.live}"]`, fresh) ?? part);
  }
  every("[data-file] pre").forEach((code, at) => (code.scrollTop = scrolled[at]));
  if (view === "queue") focusTask(task);
  else if (document.activeElement === document.body) focusable()[focused]?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("refreshed"));
  tell(answer);
}

/** @type {(order: Order, next?: () => string) => void} */
function saveNow(order, next) {
  if (leaving) return;
  leaving = Boolean(next);
  saving = saving
    .then(async () => {
      const answer = await send(order, true);
      if (next && !answer.saved) leaving = false;
      if (answer.saved === false) begin({ ...order, form: "confirm" }, "Someone has decided this meanwhile", "");
      else await showSaved(answer, next?.());
    })
    .catch((cause) => tell({ error: `The page could not be brought up to date: ${cause}` }));
}

const controls = () => /** @type {HTMLInputElement[]} */ (every("[name]", open.fields ?? form));

/** The dialog's order, with what its form says. */
async function filled() {
  const values = { ...open.order.values };
  for (const control of controls()) {
    const { name, type, value, checked } = control;
    const key = name.startsWith("@") ? String(controls().find((other) => other.name === name.slice(1))?.value) : name;
    const file = control.files?.[0];
    if (type === "radio" && !checked) continue;
    delete values[key];
    if (name.startsWith("_") || value === "" || (type === "checkbox" && !checked)) continue;
    if (file) values[key] = (await post(`upload?name=${encodeURIComponent(file.name)}`, file)).path;
    else if (type === "number" || ("amount" in control.dataset && Number.isFinite(Number(value)))) values[key] = Number(value);
    else values[key] = type === "datetime-local" ? value.replace("T", " ") : value;
  }
  return { ...open.order, values };
}

/** What bears on scores: all but the words. */
const substance = () => JSON.stringify(controls().map((c) => (["comment", "text"].includes(c.name) ? "" : [c.value, c.checked])));

/** @type {(answer: Answer, of: string) => void} */
function showPreview(answer, of) {
  // The server made this from its templates, with all text escaped.
  effect.innerHTML = answer.preview ?? "";
  effect.ariaBusy = "false";
  fault.textContent = plain(answer.error ?? "");
  open.shown = answer.error ? "" : of;
  open.order.seen = answer.seen;
  save.textContent = open.slow && answer.error ? "Try it" : "Save";
}

async function preview() {
  const [mine, asked, of] = [open, ++open.asked, substance()];
  effect.ariaBusy = "true";
  if (open.slow) effect.textContent = "Running the programs…";
  const order = await filled();
  if (controls().some((control) => control.name === "text")) order.values.text ??= "";
  const answer = await send(order, false);
  if (mine === open && asked === open.asked) showPreview(answer, of);
}

function changed() {
  if (substance() === open.shown) return;
  open.asked++;
  open.shown = effect.textContent = fault.textContent = "";
  save.textContent = open.slow ? "Try it" : "Save";
  const ready = controls().every((control) => ["comment", "text"].includes(control.name) || control.checkValidity());
  if (ready && !open.slow) void preview();
}

/** @type {(order: Order, title: string, about: string) => void} */
function begin(order, title, about) {
  const sets = /** @type {HTMLFieldSetElement[]} */ (every("fieldset", form));
  const fields = sets.find((set) => set.dataset.form === (order.form ?? order.kind ?? "confirm")) ?? sets[0];
  const signed = by.value;
  form.reset();
  by.value = signed;
  for (const set of sets) set.disabled = set !== fields;
  open = { order, fields, slow: order.slow ?? "slow" in fields.dataset, shown: "none", asked: 0 };
  for (const control of controls()) {
    const value = order.values?.[control.name];
    if ("zone" in control.dataset) control.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
    if (value === undefined || value === null) continue;
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.type === "datetime-local") control.value = `${value} 23:59`.slice(0, 16);
    else control.value = String(value);
    if (control.type === "checkbox") control.checked = true;
  }
  for (const label of every("[data-needs]", fields)) label.hidden = !order.values?.[label.dataset.needs ?? ""];
  one("#dialog-title").textContent = order.title ?? title;
  one("#dialog-about").textContent = plain(about);
  dialog.showModal();
  const first = ["[data-first]", "[name=comment]", ":checked", "input"].map((wanted) => one(wanted, fields)).find(Boolean) ?? save;
  first.focus();
  if (first instanceof HTMLInputElement) first.select();
  changed();
}

form.addEventListener("input", changed);
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || !(event.target instanceof HTMLTextAreaElement)) return;
  event.preventDefault();
  form.requestSubmit();
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (save.ariaDisabled === "true") return;
  save.ariaDisabled = "true";
  localStorage.setItem("by", by.value);
  const unseen = open.shown !== substance();
  if (unseen) await preview();
  // Enter may come before a quick preview does. That saves, unless the order replaces what nobody has read.
  if (!unseen || (!open.slow && open.shown && !open.order.seen?.length)) {
    const answer = await send(await filled(), true);
    if (answer.saved) {
      dialog.close();
      await showSaved(answer);
    } else showPreview(answer, substance());
  }
  save.ariaDisabled = "false";
});
one("#cancel").addEventListener("click", () => dialog.close());
one("#dismiss").addEventListener("click", () => (one("#toast").hidden = true));
one("#undo").addEventListener("click", () => saveNow({ do: "undo", action: lastAction }));

/** @type {(button: HTMLElement) => void} */
function obey(button) {
  /** @type {Order} */
  const order = JSON.parse(button.dataset.order ?? "{}");
  const chosen = order.placed ? one(".line.chosen") : undefined;
  const file = /** @type {HTMLElement | undefined} */ (chosen?.closest("[data-file]"))?.dataset.file;
  if (chosen) order.values = { ...order.values, file, line: Number(chosen.dataset.line) };
  if (order.chosen) {
    const ticked = /** @type {HTMLInputElement[]} */ (every(":checked", button.closest(".task") ?? document));
    order.values = { same: Object.fromEntries(ticked.map(({ name, value }) => [name, value === "true"])) };
  }
  if (order.now) return saveNow(order.given && !chosen ? { do: "remove", line: order.given } : order);
  const about = chosen ? `On line ${chosen.dataset.line} of ${file}: ${chosen.textContent?.trim()}` : button.dataset.about;
  begin(order, button.firstChild?.textContent?.trim() ?? "", about ?? "");
}

document.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.dataset.order) obey(button);
  if (button && "keepAnswers" in button.dataset) tell(await post("keep-answers", ""));
  if (!button || !("regrade" in button.dataset)) return;
  tell({ said: "Grading again…" });
  await showSaved(await post("regrade", ""));
});

document.addEventListener("submit", async (event) => {
  const sent = /** @type {HTMLFormElement} */ (event.target);
  const data = new FormData(sent);
  if (sent.id === "grade") {
    event.preventDefault();
    /** @type {Order} */
    const order = JSON.parse(sent.dataset.order ?? "{}");
    saveNow({ ...order, values: { ...order.values, score: Number(data.get("score")) } }, () => one("#after").getAttribute("href") ?? "./");
  } else if ("export" in sent.dataset) {
    event.preventDefault();
    const remarks = one(".remarks", sent);
    remarks.textContent = "Making the file…";
    const query = new URLSearchParams(Array.from(data).flatMap(([key, value]) => (typeof value === "string" ? [[key, value]] : [])));
    const answer = await post(`export?${query}`, data.get("sheet") ?? "");
    remarks.classList.toggle("failed", Boolean(answer.error));
    remarks.textContent = answer.error ?? [`Downloaded ${answer.name}.`, ...(answer.remarks ?? [])].join("\n");
    const link = Object.assign(document.createElement("a"), { href: `${root}download/${encodeURIComponent(answer.name ?? "")}`, download: answer.name });
    if (answer.name) link.click();
  }
});

/** @type {(at: number) => void} */
function focusTask(at) {
  const cards = every(".task, .clear");
  cards[Math.max(0, Math.min(at, cards.length - 1))]?.focus();
}

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (dialog.open || leaving || event.altKey || event.ctrlKey || event.metaKey || target.matches("input:not([type=radio]), select, textarea")) return;
  const task = /** @type {HTMLElement | null} */ (target.closest(".task"));
  const step = view === "queue" ? { j: 1, k: -1 }[event.key] : undefined;
  const keyed = every("[data-key]", view === "queue" ? (task ?? dialog) : document).find((it) => it.dataset.key === event.key);
  if (step) focusTask(task ? every(".task").indexOf(task) + step : 0);
  else if (event.key === "u" && lastAction) one("#undo").click();
  else if (keyed instanceof HTMLInputElement) keyed.select();
  else if (keyed) keyed.click();
  else return;
  if (keyed instanceof HTMLInputElement) keyed.focus();
  event.preventDefault();
});

window.addEventListener("pageshow", (event) => event.persisted && location.reload());
by.value = localStorage.getItem("by") ?? by.value;
const said = sessionStorage.getItem("said");
sessionStorage.removeItem("said");
if (said) tell(JSON.parse(said));
if (view === "queue") one(".task")?.focus({ preventScroll: true });
