// Sorts and searches the table of students. Only some rows are laid out at a time, so a large class opens quickly.

const FIRST_ROWS = 50;

const table = /** @type {HTMLTableElement} */ (document.getElementById("table"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const found = /** @type {HTMLElement} */ (document.getElementById("found"));
const more = /** @type {HTMLElement} */ (document.getElementById("more"));
const heads = Array.from(table.querySelectorAll("thead th"));
const collator = new Intl.Collator(undefined, { numeric: true });

/** @type {(text: string) => string} */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const rows = Array.from(table.tBodies[0].rows, (element) => {
  const cells = Array.from(element.cells, (cell) => cell.textContent ?? "");
  return { element, cells, words: plain([cells[0], ...cells.slice(-3, -1), element.dataset.email ?? ""].join(" ")) };
});
let limit = FIRST_ROWS;
/** Each click on a heading that still bears on the order: its column, and its direction. */
let sorts = /** @type {[number, number][]} */ ([]);

/** How the table was left, for whoever comes back from a student. A browser may refuse to keep that. */
const memory = {
  key: `table ${location.pathname}`,
  save() {
    const state = { sorts, search: search.value, all: limit > FIRST_ROWS, top: table.parentElement?.scrollTop };
    try {
      sessionStorage.setItem(this.key, JSON.stringify(state));
    } catch {
      history.replaceState(state, "");
    }
  },
  /** @returns {{sorts: [number, number][], search: string, all: boolean, top: number} | null} */
  load() {
    try {
      return JSON.parse(sessionStorage.getItem(this.key) ?? "null");
    } catch {
      return history.state;
    }
  },
};

function draw() {
  const wanted = plain(search.value).split(/\s+/);
  const matching = rows.filter((row) => wanted.every((word) => row.words.includes(word)));
  const shown = matching.slice(0, limit).map((row) => row.element);
  for (const element of shown) element.hidden = false;
  table.tBodies[0].replaceChildren(...shown);
  more.hidden = shown.length === matching.length;
  more.textContent = `Show all ${matching.length}`;
  found.textContent = `Showing ${shown.length} of ${rows.length}`;
}

/** @type {(column: number, sign: number) => void} */
function sortBy(column, sign) {
  const head = heads[column];
  sorts = [...sorts.filter(([other]) => other !== column), [column, sign]];
  for (const other of heads) other.removeAttribute("aria-sort");
  head.ariaSort = sign > 0 ? "ascending" : "descending";
  /** @type {(text: string) => number} */
  const value = (text) => (Number.isNaN(Number(text)) ? -1 : Number(text));
  /** @type {(a: string, b: string) => number} */
  const compare = head.classList.contains("number") ? (a, b) => value(a) - value(b) : collator.compare;
  rows.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
  draw();
}

function showAll() {
  limit = Infinity;
  draw();
}

heads.forEach((head, column) => {
  const button = document.createElement("button");
  button.append(...head.childNodes);
  button.addEventListener("click", () => sortBy(column, head.ariaSort === "ascending" ? -1 : 1));
  head.append(button);
});
search.addEventListener("input", () => {
  limit = FIRST_ROWS;
  draw();
});
more.addEventListener("click", () => {
  const firstNew = limit;
  showAll();
  table.tBodies[0].rows[firstNew]?.querySelector("a")?.focus();
});
window.addEventListener("beforeprint", showAll);
document.querySelector(".finder")?.removeAttribute("hidden");
window.addEventListener("pagehide", () => memory.save());

const left = memory.load();
search.value = left?.search ?? "";
if (left?.all) limit = Infinity;
sortBy(0, 1);
for (const [column, sign] of left?.sorts ?? []) if (column < heads.length) sortBy(column, sign);
draw();
table.parentElement?.scrollTo(0, left?.top ?? 0);
