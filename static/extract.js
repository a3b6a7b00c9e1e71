// Ties the form to the document: a field shows its source, and a number in the document fills the marked field.

const form = document.getElementById("entry");
const said = document.getElementById("source");
const fields = [...form.querySelectorAll("[data-part]")];
const paper = () => document.getElementById("paper");
const pickOf = (field) => form.elements[`${field.name}_pick`];
const HOW = "Type it, click a number in the document, or press ↓ to choose one there.";

let sources = JSON.parse(form.dataset.sources);
// A filled field is marked only once it is chosen, so that a stray click changes nothing.
let marked = fields.find((field) => !field.value && field.checkVisibility());
let numbers = [];

// The server counts characters as Python does, so the text is split into code points.
function wrapNumbers() {
  numbers = [];
  for (const [anchor, found] of Object.entries(JSON.parse(paper().dataset.numbers ?? "{}"))) {
    const element = document.getElementById(anchor);
    const holder = element.querySelector("caption") ?? element;
    const letters = [...holder.textContent];
    const pieces = [];
    let done = 0;
    for (const [start, end, value] of found) {
      const number = Object.assign(document.createElement("span"), { className: "pick", tabIndex: -1 });
      number.textContent = letters.slice(start, end).join("");
      Object.assign(number.dataset, { anchor, start, end, value });
      if (/^\s?%/.test(letters.slice(end, end + 2).join(""))) number.dataset.percent = "%";
      pieces.push(letters.slice(done, start).join(""), number);
      numbers.push(number);
      done = end;
    }
    holder.replaceChildren(...pieces, letters.slice(done).join(""));
  }
}

// A table's heads stay in sight, as they say whose numbers these are. In a PDF, a blank first cell may be all that marks them.
function pinHeads() {
  for (const table of paper().querySelectorAll("table")) {
    const rows = [...table.rows];
    const count = rows.findIndex((row) => row.cells[0]?.textContent && row.querySelector("td:not(:empty)"));
    const heads = rows.slice(0, Math.max(count, 0));
    if (!heads.length || heads.some((row, at) => [...row.cells].some((cell) => at + cell.rowSpan > count))) continue;
    table.createTHead().append(...heads);
    table.tHead.classList.toggle("pinned", table.tHead.offsetHeight < table.closest(".pane").offsetHeight / 2.5);
  }
}

// Only the document's own pane scrolls, so the form stays where it is.
function reveal(number) {
  for (const box of [number.closest(".wide"), number.closest(".pane")].filter(Boolean)) {
    const [inner, outer] = [number.getBoundingClientRect(), box.getBoundingClientRect()];
    const covered = number.closest("tbody")?.parentElement.querySelector(".pinned")?.offsetHeight ?? 0;
    if (inner.top < outer.top + covered || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 2;
    if (inner.left < outer.left || inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 2;
  }
}

function sourceOf(field) {
  const source = sources[field?.name];
  return source && source.text === field.value ? source : undefined;
}

function printed(source) {
  if (source?.document !== paper().dataset.document) return [];
  const within = ({ dataset }, [anchor, start, end]) => dataset.anchor === anchor && dataset.start < end && start < dataset.end;
  return source.places.flatMap((place) => numbers.filter((number) => within(number, place)));
}

function mark(field) {
  marked = field;
  for (const each of fields) each.classList.toggle("marked", each === field);
}

function highlight(...some) {
  const shown = some.flatMap(printed);
  for (const each of paper().querySelectorAll(".shown")) each.classList.remove("shown");
  for (const each of shown) each.classList.add("shown");
  if (shown.length) reveal(shown[0]);
}

function show(field) {
  const source = sourceOf(field);
  mark(field);
  highlight(source);
  said.textContent = source?.says ?? (field.value ? "Typed by hand." : HOW);
  if (source?.places.length && source.document !== paper().dataset.document) {
    document.getElementById(`document-${source.document}`)?.click();
  }
}

function take(number, byKey) {
  const { anchor, start, end, value, percent = "" } = number.dataset;
  const field = marked;
  if (!field) {
    said.textContent = "First click the field that this number is for.";
    return;
  }
  const text = value + (field.dataset.part === "events" ? percent : "");
  const name = `${field.closest("fieldset").querySelector("legend").textContent}, ${field.labels[0].textContent}`;
  const source = { text, document: paper().dataset.document, places: [[anchor, +start, +end]] };
  field.value = text;
  pickOf(field).value = `${source.document} ${anchor} ${start}`;
  sources[field.name] = { ...source, says: `${name}: ${text}, taken from the document.` };
  show(field);
  // On to the next empty field. By key the reader stays in the document, as that number is seldom far.
  const empty = fields.slice(fields.indexOf(field) + 1).find((each) => !each.value && each.checkVisibility());
  if (empty) mark(empty);
  else if (byKey) field.focus();
}

function neighbour(number, key) {
  const at = numbers.indexOf(number);
  const back = ["ArrowLeft", "ArrowUp", "PageUp"].includes(key);
  const others = back ? numbers.slice(0, at).reverse() : numbers.slice(at + 1);
  if (key === "ArrowLeft" || key === "ArrowRight") return others[0];
  const unit = key.startsWith("Page") ? "table" : "tr, caption, p, h3";
  const next = others.find((each) => each.closest(unit) && each.closest(unit) !== number.closest(unit))?.closest(unit);
  const column = next?.cells?.[number.closest("td, th")?.cellIndex];
  return column?.querySelector(".pick") ?? next?.querySelector(".pick");
}

function visit(number) {
  if (!number) return;
  // Only the number in hand is a button, or a screen reader would stumble through the text.
  number.role = "button";
  number.addEventListener("blur", () => number.removeAttribute("role"), { once: true });
  number.focus({ preventScroll: true });
  reveal(number);
}

form.addEventListener("focusin", ({ target }) => fields.includes(target) && show(target));
// Typing leaves the pick alone, as "SE 0.4" still comes from where 0.4 was picked. The server checks that it does.
form.addEventListener("input", ({ target }) => fields.includes(target) && show(target));

document.addEventListener("click", ({ target }) => {
  if (target.matches(".pick")) take(target, false);
  const offer = target.closest("[data-take]");
  if (!offer) return;
  sources = JSON.parse(offer.dataset.take);
  for (const field of fields) {
    field.value = sources[field.name]?.text ?? "";
    pickOf(field).value = "";
    if (field.value) field.closest("details")?.setAttribute("open", "");
  }
  for (const working of form.querySelectorAll(".working")) working.remove();
  fields[0].focus();
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (fields.includes(target) && key === "ArrowDown" && numbers.length) {
    const top = paper().querySelector(".pane").getBoundingClientRect().top;
    visit(printed(sourceOf(target))[0] ?? numbers.find((each) => each.getBoundingClientRect().top >= top) ?? numbers.at(-1));
  } else if (!target.matches(".pick")) return;
  else if (key === "Enter" || key === " ") take(target, true);
  else if (key === "Escape") (marked ?? fields[0]).focus();
  else if (/^(Arrow|Page)/.test(key)) visit(neighbour(target, key));
  else return;
  event.preventDefault();
});

document.addEventListener("htmx:afterSettle", () => {
  form.elements.document.value = paper().dataset.document;
  wrapNumbers();
  pinHeads();
  highlight(sourceOf(marked));
});

wrapNumbers();
pinHeads();
mark(marked);
highlight(...fields.map(sourceOf));
