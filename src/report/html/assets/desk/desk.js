// Turns a button's order into a form, shows what it would change, saves it, and brings the page up to date.

/**
 * @typedef {object} Order
 * @property {string} [do] By default `put`.
 * @property {string} [kind] The policy's table or key.
 * @property {string} [form] By default that of the kind, or else `confirm`.
 * @property {string} [title]
 * @property {string[]} [students]
 * @property {Record<string, unknown>} [values]
 * @property {Record<string, unknown>} [each] By student, the values that are theirs alone.
 * @property {string[]} [seen] The decisions that it may replace.
 * @property {boolean} [edits] Its values are those of a decision, which its form changes.
 * @property {Record<string, unknown>} [saw] That decision's fields, as its author saw them.
 * @property {boolean} [now] Save without a form.
 * @property {string} [next] Where to go once it is saved.
 * @property {boolean} [placed] It goes to the chosen line of the source.
 * @property {boolean} [chosen] Its answers or times are those that are filled in on its card.
 * @property {boolean} [slow] Its preview runs programs.
 * @property {boolean} [redoes] The action that it undoes is itself an undoing.
 * @property {string} [line]
 * @property {string} [action]
 */
/** @typedef {{error?: string, saved?: boolean, conflict?: boolean, undid?: boolean, said?: string, action?: string, preview?: string, seen?: string[], path?: string, name?: string, remarks?: string[]}} Answer */

/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const one = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));
/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const every = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @type {(text: string) => string} */
const plain = (text) => text.replace(/`([^`]*)`/g, "‘$1’");

const { root, view, blind } = one("#desk").dataset;
const dialog = /** @type {HTMLDialogElement} */ (one("#dialog"));
const form = /** @type {HTMLFormElement} */ (one("form", dialog));
const by = /** @type {HTMLInputElement} */ (one("#by"));
const [effect, fault, save, insist, cancel] = ["#effect", "#fault", "#save", "#insist", "#cancel"].map((id) => one(id));

/** The order that the dialog is about. `shown` says which values its preview is of, and `rivals` what it must ask about. */
let open = { order: /** @type {Order} */ ({}), fields: form.querySelector("fieldset"), slow: false, shown: "", asked: 0, rivals: /** @type {string[]} */ ([]) };
/** Saves follow each other, however fast the keys come. */
let saving = Promise.resolve();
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
  const page = { by: by.value, files: one(".tabs").dataset.files, blind: blind === "1" };
  return post("act", JSON.stringify({ do: "put", ...order, ...page, save: really }));
}

/** What this tab has done and can undo, the latest last, each with the page of By hand that it was done on. */
const undoable = {
  /** @type {() => {action: string, page?: string}[]} */
  read: () => JSON.parse(sessionStorage.getItem(`done ${root}`) ?? "[]"),
  /** @type {(done: {action: string, page?: string}[]) => void} */
  write: (done) => sessionStorage.setItem(`done ${root}`, JSON.stringify(done.slice(-100))),
};

/**
 * Saves an order, and notes it for `u`. An undoing is not noted, so a second `u` goes further back.
 * @type {(order: Order) => Promise<Answer>}
 */
async function store(order) {
  const answer = await send(order, true);
  if (!answer.saved) return answer;
  const undid = order.do === "undo" && !order.redoes;
  const done = undoable.read().filter(({ action }) => action !== order.action);
  if (answer.action && !undid) done.push({ action: answer.action, page: view === "hand" ? location.href : undefined });
  undoable.write(done);
  if (order.next) document.dispatchEvent(new Event("settled"));
  return { ...answer, undid };
}

/** @type {(answer: Answer) => void} */
function tell({ said, error, action, undid }) {
  one("#said").textContent = one("#spoken").textContent = plain(error ?? said ?? "");
  one("#undo").hidden = !action || !undoable.read().length;
  one("#redo").hidden = !undid;
  one("#redo").dataset.order = JSON.stringify({ do: "undo", action, redoes: true, now: true });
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
    leaving = true;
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

/** @type {(work: () => Promise<void>) => void} */
function enqueue(work) {
  saving = saving.then(work).catch((cause) => tell({ error: `The page could not be brought up to date: ${cause}` }));
}

/** @type {(order: Order) => void} */
function saveNow(order) {
  if (leaving) return;
  leaving = Boolean(order.next);
  enqueue(async () => {
    const answer = await store(order);
    if (!answer.saved) leaving = false;
    if (answer.saved === false) begin({ ...order, form: "confirm" }, "This has been decided meanwhile", "", answer);
    else await showSaved(answer, order.next);
  });
}

/** Undoes the latest action of this tab. In By hand, that also returns to the student whom it was about. */
function undoLatest() {
  enqueue(async () => {
    const done = undoable.read();
    const latest = done.pop();
    if (!latest) return tell({ said: "This tab has nothing more to undo. Decisions lists what was done before." });
    // One that can no longer be undone must not stand in the way of the others.
    undoable.write(done);
    const isElsewhere = ["hand", "graded"].includes(view ?? "") && latest.page !== location.href;
    await showSaved(await store({ do: "undo", action: latest.action }), isElsewhere ? latest.page : undefined);
  });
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

/** What bears on the preview. The words do so only where a form edits a decision, which may have changed meanwhile. */
const substance = () => JSON.stringify(controls().map((c) => (["comment", "text"].includes(c.name) && !open.order.edits ? "" : [c.value, c.checked])));

/** @type {(answer: Answer, of: string) => void} */
function showPreview(answer, of) {
  // The server made this from its templates, with all text escaped.
  effect.innerHTML = answer.preview ?? "";
  effect.ariaBusy = "false";
  fault.textContent = plain(answer.error ?? "");
  open.shown = answer.error ? "" : of;
  save.textContent = open.slow && answer.error ? "Try it" : "Save";
  offerChoice(answer.conflict ? (answer.seen ?? []) : []);
}

/**
 * While there are decisions that the person had not seen, Enter does not save: they must choose one of two buttons.
 * @type {(rivals: string[]) => void}
 */
function offerChoice(rivals) {
  const hadFocus = document.activeElement === save;
  open.rivals = rivals;
  save.hidden = rivals.length > 0;
  insist.hidden = !rivals.length;
  cancel.textContent = rivals.length ? "Keep theirs" : "Cancel";
  if (rivals.length && hadFocus) cancel.focus();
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
  offerChoice([]);
  const ready = controls().every((control) => ["comment", "text"].includes(control.name) || control.checkValidity());
  // A slow preview waits until the form has been filled in, if there is one.
  if (ready && (!open.slow || !controls().length)) void preview();
}

/** @type {(order: Order, title: string, about: string, previewed?: Answer) => void} */
function begin(order, title, about, previewed) {
  const sets = /** @type {HTMLFieldSetElement[]} */ (every("fieldset", form));
  const fields = sets.find((set) => set.dataset.form === (order.form ?? order.kind ?? "confirm")) ?? sets[0];
  const signed = by.value;
  form.reset();
  by.value = signed;
  for (const set of sets) set.disabled = set !== fields;
  open = { order, fields, slow: order.slow ?? "slow" in fields.dataset, shown: "none", asked: 0, rivals: [] };
  if (order.edits) {
    const names = controls().flatMap((control) => (control.name === "time_zone" ? [] : [control.name]));
    order.saw = Object.fromEntries(names.map((name) => [name, order.values?.[name] ?? null]));
  }
  offerChoice([]);
  for (const control of controls()) {
    const value = order.values?.[control.name];
    if ("zone" in control.dataset) control.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
    // The control for times knows no zones and no weeks, so a time that has either is edited as it was written.
    if ("time" in control.dataset) control.type = /^(\d{4}-\d\d-\d\d( \d\d:\d\d)?)?$/.test(String(value ?? "")) ? "datetime-local" : "text";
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
  if (previewed) showPreview(previewed, substance());
  else changed();
}

form.addEventListener("input", changed);
form.addEventListener("keydown", (event) => {
  // Enter saves from every field, also from those where a browser would do something else.
  if (event.key !== "Enter" || event.shiftKey || !(event.target instanceof Element && event.target.matches("textarea, select"))) return;
  event.preventDefault();
  form.requestSubmit();
});

async function saveDialog() {
  if (save.ariaDisabled === "true") return;
  save.ariaDisabled = "true";
  // Enter may come before a quick preview does, and then saves. A slow one was asked for with "Try it".
  const isTrial = open.slow && open.shown !== substance();
  if (isTrial) await preview();
  else {
    const order = await filled();
    const answer = await store(order);
    if (answer.saved) {
      open.rivals = [];
      dialog.close();
      await showSaved(answer, order.next);
    } else showPreview(answer, substance());
  }
  if (open.rivals.length) cancel.focus();
  save.ariaDisabled = "false";
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (open.rivals.length) cancel.focus();
  else void saveDialog();
});
insist.addEventListener("click", () => {
  open.order.seen = [...(open.order.seen ?? []), ...open.rivals];
  if (form.reportValidity()) void saveDialog();
});
cancel.addEventListener("click", () => {
  dialog.close();
  if (!open.rivals.length) return;
  if (open.order.next) document.dispatchEvent(new Event("settled"));
  enqueue(() => showSaved({ said: "Theirs stands, and nothing of yours was saved." }));
});
one("#dismiss").addEventListener("click", () => (one("#toast").hidden = true));
one("#undo").addEventListener("click", undoLatest);

/** @type {(order: Order, card: Element) => void} */
function addChosen(order, card) {
  const inputs = /** @type {HTMLInputElement[]} */ (every("input", card));
  if (order.kind === "answer") {
    const ticked = inputs.filter((input) => input.checked);
    order.values = { same: Object.fromEntries(ticked.map(({ name, value }) => [name, value === "true"])) };
  } else {
    const timed = inputs.filter((input) => input.value);
    order.each = Object.fromEntries(timed.map(({ dataset, value }) => [dataset.student, { at: value.replace("T", " ") }]));
    order.students = Object.keys(order.each ?? {});
  }
}

/** @type {(button: HTMLElement) => void} */
function obey(button) {
  /** @type {Order} */
  const order = JSON.parse(button.dataset.order ?? "{}");
  const chosen = order.placed ? one(".line.chosen") : undefined;
  const file = /** @type {HTMLElement | undefined} */ (chosen?.closest("[data-file]"))?.dataset.file;
  if (chosen) order.values = { ...order.values, file, line: Number(chosen.dataset.line) };
  if (order.chosen) addChosen(order, button.closest(".task") ?? button);
  // A student's own page lists the decisions on them, so the person has seen those.
  if (view === "student") order.seen = every("[data-seen]").map((decision) => decision.dataset.seen ?? "");
  if (order.now) return saveNow(order);
  const about = chosen ? `On line ${chosen.dataset.line} of ${file}: ${chosen.textContent?.trim()}` : button.dataset.about;
  begin(order, button.firstChild?.textContent?.trim() ?? "", about ?? "");
}

/**
 * The server sends no page with names to a browser that has this cookie, also not when Back asks for one.
 * @type {(hide: boolean) => void}
 */
const rememberNames = (hide) => void (document.cookie = `framegrade-hides-names=1; path=/; samesite=strict; max-age=${hide ? 365 * 86400 : 0}`);

/** @type {(hide: boolean) => void} */
function hideNames(hide) {
  rememberNames(hide);
  const address = new URL(location.href);
  if (hide) address.searchParams.set("blind", "1");
  else address.searchParams.delete("blind");
  history.replaceState(null, "", address);
  leaving = true;
  enqueue(async () => location.reload());
}

document.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.dataset.order) obey(button);
  if (button?.dataset.names) hideNames(button.dataset.names === "hide");
  if (!button || !("regrade" in button.dataset)) return;
  tell({ said: "Grading again…" });
  await showSaved(await post("regrade", ""));
});
// The other script of a page about one student gives its orders in this way.
document.addEventListener("order", (event) => saveNow(/** @type {CustomEvent<Order>} */ (event).detail));

document.addEventListener("submit", async (event) => {
  const sent = /** @type {HTMLFormElement} */ (event.target);
  const data = new FormData(sent);
  if ("export" in sent.dataset) {
    event.preventDefault();
    const remarks = one(".remarks", sent);
    remarks.textContent = "Making the file…";
    const query = new URLSearchParams(Array.from(data).flatMap(([key, value]) => (typeof value === "string" ? [[key, value]] : [])));
    const answer = await post(`export?${query}`, data.get("sheet") ?? "");
    remarks.classList.toggle("failed", Boolean(answer.error));
    remarks.textContent = plain(answer.error ?? [`Downloaded ${answer.name}.`, ...(answer.remarks ?? [])].join("\n"));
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
  if (dialog.open || leaving || event.altKey || event.ctrlKey || event.metaKey || target.closest("#console")) return;
  const task = /** @type {HTMLElement | null} */ (target.closest(".task, .clear"));
  if (task && target.matches("input") && ["Enter", "Escape"].includes(event.key)) {
    event.preventDefault();
    return event.key === "Enter" ? one(".main", task).click() : task.focus();
  }
  // Holding a key down must not settle one card after another.
  const isMove = ["j", "k"].includes(event.key);
  if (target.matches("input:not([type=radio], [type=file]), select, textarea") || (event.repeat && !isMove)) return;
  if (event.key === "Enter" && target !== task) return;
  const keyed = every("[data-key]", view === "queue" ? (task ?? dialog) : document).find((it) => it.dataset.key === event.key);
  if (view === "queue" && isMove) focusTask(task ? every(".task").indexOf(task) + (event.key === "j" ? 1 : -1) : 0);
  else if (event.key === "u") undoLatest();
  else if (keyed instanceof HTMLInputElement) keyed.select();
  else if (keyed) keyed.click();
  else return;
  if (keyed instanceof HTMLInputElement) keyed.focus();
  event.preventDefault();
});

document.addEventListener("beforeinput", (event) => leaving && event.preventDefault());

// A page that the browser keeps for Back is blank until it has been asked for again, since names may be hidden by then.
window.addEventListener("pagehide", (event) => (document.body.hidden = event.persisted));
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
if (blind === "1") rememberNames(true);

const signatures = /** @type {HTMLInputElement[]} */ (every("[data-by]"));
for (const input of signatures) {
  input.value = localStorage.getItem("by") ?? input.value;
  input.addEventListener("input", () => {
    localStorage.setItem("by", input.value);
    for (const other of signatures.filter((other) => other !== input)) other.value = input.value;
  });
}
const said = sessionStorage.getItem("said");
sessionStorage.removeItem("said");
if (said) tell(JSON.parse(said));
one(".task, .clear")?.focus({ preventScroll: true });
