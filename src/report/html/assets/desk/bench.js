// What a page about one student adds at the desk: choosing a line of the source, and in By hand the grade.

/** @type {(selector: string) => HTMLInputElement} */
const one = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
const lines = () => /** @type {HTMLElement[]} */ (Array.from(document.querySelectorAll("[data-file] .line")));

const sitting = one(".sitting")?.dataset;
/** Which of all the lines is chosen; -1 for none. */
let chosen = -1;

function showChosen() {
  one(".line.chosen")?.classList.remove("chosen");
  lines()[chosen]?.classList.add("chosen");
  if (sitting && chosen >= 0) one("#place").textContent = `A comment goes to line ${lines()[chosen].dataset.line}. Escape makes it one on the whole.`;
}

/** @type {(at: number) => void} */
function choose(at) {
  chosen = at;
  const line = lines()[at];
  line?.scrollIntoView({ block: "nearest" });
  one("#spoken").textContent = line ? `Line ${line.dataset.line}: ${line.textContent}` : "No line is chosen";
  if (sitting && !line) one("#place").textContent = "A comment is on the work as a whole.";
  showChosen();
}

/** Gives the keyboard to the source, where the page's own keys work. */
const focusSource = () => (one("[data-file][open] pre") ?? one("[data-live=source]") ?? one("[data-file] summary"))?.focus({ preventScroll: true });

document.addEventListener("refreshed", showChosen);
document.addEventListener("click", ({ target }) => {
  const at = lines().indexOf(/** @type {HTMLElement} */ (target));
  if (at >= 0 && !getSelection()?.toString()) choose(at === chosen ? -1 : at);
});
document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLInputElement} */ (event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (target.closest("dialog")) return;
  if (event.key === "Escape" && target.closest("#console, input, select")) {
    target.blur();
    focusSource();
  } else if (event.key === "Escape") choose(-1);
  else if (step && target.closest("[data-file], #grade")) {
    if (target.closest("#grade")) focusSource();
    const first = lines().findIndex((line) => document.activeElement?.contains(line));
    choose(chosen < 0 ? first : Math.max(0, Math.min(chosen + step, lines().length - 1)));
  } else return;
  event.preventDefault();
});

/** The score box. It is empty until someone has chosen a score, and what was typed there outlasts a reload, but not new files. */
function startGrading() {
  const form = /** @type {HTMLFormElement} */ (document.querySelector("#grade"));
  const [box, most, order] = [one("#grade [name=score]"), Number(form.dataset.most), JSON.parse(form.dataset.order ?? "{}")];
  const draftKey = `draft ${one("#desk").dataset.root} ${order.values.item} ${order.students[0]} ${form.dataset.files}`;
  /** The saved score as it was when the person last could have read it in the box. */
  let saw = "";
  const score = () => (box.value.trim() ? Number(box.value.replace(",", ".")) : NaN);

  function tally() {
    const { commented, added } = one("#stands").dataset;
    const sum = Math.max(0, Math.min(score() + Number(commented), most)) + Number(added);
    one("#tally").value = Number.isNaN(sum) ? "–" : String(Math.round(Math.max(0, sum) * 100) / 100);
  }

  function fill() {
    const stands = one("#stands").dataset;
    [box.value, saw] = JSON.parse(sessionStorage.getItem(draftKey) ?? "null") ?? [stands.score, stands.saw];
    tally();
  }

  function typed() {
    sessionStorage.setItem(draftKey, JSON.stringify([box.value, saw]));
    one("#no-score").textContent = "";
    tally();
  }

  box.addEventListener("input", typed);
  one("#full")?.addEventListener("click", () => {
    box.value = String(most);
    typed();
  });
  document.addEventListener("refreshed", fill);
  document.addEventListener("settled", () => sessionStorage.removeItem(draftKey));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (box.readOnly) return location.assign(form.dataset.next ?? "");
    if (!(score() >= 0 && score() <= most)) {
      one("#no-score").textContent = `Give a score from 0 to ${most} first: s types one, and f gives full marks.`;
      return;
    }
    const detail = {
      ...order,
      next: form.dataset.next,
      values: { ...order.values, score: score() },
      saw: JSON.parse(saw),
      // This is read when the order is sent, so it includes this tab's own comments that are still being saved.
      get on_top() {
        const { commented, added } = one("#stands").dataset;
        return Math.round((Number(commented) + Number(added)) * 100) / 100;
      },
    };
    document.dispatchEvent(new CustomEvent("order", { detail }));
  });
  fill();
}

/** Enter saves, as its button says, unless the person has moved to another control with Tab. */
function startKeys() {
  let usedMouse = false;
  /** @type {(list: HTMLSelectElement) => void} */
  const go = (list) => {
    const address = new URL(location.href);
    address.searchParams.set(list.dataset.go ?? "", list.value);
    location.assign(address);
  };
  document.addEventListener("pointerdown", () => (usedMouse = true));
  document.addEventListener("change", ({ target }) => usedMouse && target instanceof HTMLSelectElement && target.dataset.go && go(target));
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const isInList = target instanceof HTMLSelectElement && Boolean(target.dataset.go);
    if (target.closest("dialog")) return;
    if (event.key === "Tab" || isInList) usedMouse = false;
    if (event.key !== "Enter" || target.closest("#console")) return;
    if (isInList) go(/** @type {HTMLSelectElement} */ (target));
    else if (target.matches("[data-by]")) focusSource();
    else if (target.closest("a, button, summary") && !usedMouse) return;
    else if (!event.repeat) one("#grade").closest("form")?.requestSubmit();
    event.preventDefault();
  });
  one("#dialog").addEventListener("close", focusSource);
  document.addEventListener("refreshed", () => document.activeElement === document.body && focusSource());
}

/** Tells the desk which student this tab has, and shows which the other graders have. */
function startClaiming() {
  /** @type {(leaves: boolean) => Promise<Response>} */
  const claim = (leaves) => {
    const body = JSON.stringify({ ...JSON.parse(sitting.claim ?? "{}"), by: localStorage.getItem("by") ?? one("[data-by]").value, leaves });
    return fetch(`${one("#desk").dataset.root}claim`, { method: "POST", body, keepalive: true });
  };
  async function renew() {
    /** @type {{others?: {by: string, student: string, same: boolean}[]}} */
    const { others = [] } = await claim(false).then((response) => response.json()).catch(() => ({}));
    one("#others").textContent = others.map(({ by, student, same }) => `${by} has ${same ? "this student too" : student}.`).join(" ");
    one("#others").classList.toggle("same", others.some(({ same }) => same));
  }
  void renew();
  setInterval(renew, 5000);
  window.addEventListener("focus", renew);
  one(".sitting [data-by]").addEventListener("change", renew);
  window.addEventListener("pagehide", () => void claim(true).catch(() => {}));
}

if (sitting) {
  // The address must name this student, or a reload would show the next who waits.
  history.replaceState(null, "", sitting.here);
  startGrading();
  startKeys();
  startClaiming();
  focusSource();
}
