// The few behaviours that pages ask for with data attributes.

document.addEventListener("click", (event) => {
  const { confirm: question, copy } = event.target.closest("button")?.dataset ?? {};
  if (question && !confirm(question)) event.preventDefault();
  if (copy) {
    const field = document.getElementById(copy);
    field.select();
    navigator.clipboard?.writeText(field.value).then(() => (event.target.textContent = "Copied"));
  }
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
});

document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector(".menu[open]");
  if (key === "Escape" && menu) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
});

// The field that a form was refused for may lie far down the page.
const refused = document.querySelector('[aria-invalid="true"]:is(input, select, textarea)');
if (refused) {
  refused.closest("details")?.setAttribute("open", "");
  refused.focus();
}

// The site would refuse these.
if (document.querySelector(".locked")) {
  for (const control of document.querySelectorAll("main form[method=post]:not([data-even-if-locked]) :is(button, textarea, [type=file])")) control.disabled = true;
}

// On a phone the tabs scroll sideways.
const centre = (tab) => tab?.closest(".tabs").scrollTo(tab.offsetLeft + (tab.offsetWidth - innerWidth) / 2, 0);
centre(document.querySelector(".tabs [aria-current]"));
document.addEventListener("focusin", ({ target }) => target.matches(".tabs a:focus-visible") && centre(target));

// An upload or an endpoint's test can take a while. The button shows it, and a double click sends nothing twice.
const DOUBLE_CLICK_MS = 1500;
let submitted = {};
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (submitted.by === event.submitter && event.timeStamp - submitted.at < DOUBLE_CLICK_MS) return event.preventDefault();
  submitted = { by: event.submitter, at: event.timeStamp };
  event.submitter?.classList.add("sending");
});

// A page that Back brings out of the browser's memory would show decisions and figures as they were.
let typedIn = false;
addEventListener("pageshow", ({ persisted }) => {
  document.querySelector(".sending")?.classList.remove("sending");
  if (persisted && (!typedIn || document.getElementById("deck"))) location.reload();
});

document.addEventListener("change", ({ target }) => {
  const { most } = target.dataset;
  if (most) target.setCustomValidity(target.files.length > most ? `Choose at most ${most} files at a time.` : "");
});

document.addEventListener("input", ({ target }) => {
  typedIn = true;
  if (target.type === "range") document.querySelector(`output[for="${target.id}"]`).value = `${target.value}%`;
});

// A part of a page that follows the server must not pass for current when it is not. The deck has its own alarm.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.elt.id === "deck") return;
  if (detail.xhr.status === 401) location.reload();
  document.getElementById("offline").hidden = Boolean(detail.successful);
});

// Such a part is replaced every second while work runs. The focus keeps its place, and the end is announced.
const focusable = (part) => [part, ...part.querySelectorAll("a, button, input, select, textarea, summary, [tabindex]")];
const nameOf = (control) => control.id || (control.getAttribute("href") ?? `${control.name} ${control.textContent}`);
let polled;

document.addEventListener("htmx:beforeSwap", ({ detail: { target } }) => {
  if (!target.matches("[hx-trigger^=every]")) return;
  const name = nameOf(document.activeElement);
  const place = focusable(target).filter((each) => nameOf(each) === name).indexOf(document.activeElement);
  polled = { id: target.id, name, place };
});

document.addEventListener("htmx:afterSwap", () => {
  const part = polled && document.getElementById(polled.id);
  if (!part) return;
  if (polled.place >= 0 && !part.contains(document.activeElement)) {
    const same = focusable(part).filter((each) => nameOf(each) === polled.name)[polled.place];
    part.tabIndex = -1;
    (same ?? part).focus({ preventScroll: true });
  }
  if (!part.matches("[hx-trigger^=every]")) {
    document.getElementById("announcer").textContent = part.querySelector(".error")?.closest("td, p, form")?.textContent ?? "The work has ended, and this page is up to date.";
  }
  polled = null;
});
