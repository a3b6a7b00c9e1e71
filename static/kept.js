// A form marked data-kept stays in the outbox until the server acknowledges it. Every page of the project sends what
// is left there, and the server refuses whatever its sender has overtaken since.

import { Outbox, RETRY_MS, causeOf, warn } from "./outbox.js";

const TIMEOUT_MS = 20000;

const form = document.querySelector("form[data-kept]");
const outbox = new Outbox(document.querySelector("meta[name=outbox]").content);
const csrf = document.querySelector("[name=csrfmiddlewaretoken]").value;

const post = ({ action, values }, headers) =>
  fetch(action, {
    method: "POST",
    headers: { "HX-Request": "true", ...headers },
    body: new URLSearchParams({ ...values, csrfmiddlewaretoken: csrf }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => ({ status: 0, headers: new Headers() }));

// For a message from an earlier visit, this page's sign-in is fresh, so a 403 is meant.
const isRefusal = ({ ok, status }, restored) => ok || causeOf(status) === "refused" || (restored && status === 403);

// A message from this page's form, which waits for the answer.
async function send(message, restored) {
  form.inert = true;
  const response = await post(message);
  const next = response.headers.get("HX-Redirect");
  if (next) {
    outbox.remove(message);
    warn(outbox, null);
    location.assign(next);
  } else if (isRefusal(response, restored)) {
    showRefusal(message);
  } else {
    warn(outbox, causeOf(response.status));
    setTimeout(send, RETRY_MS, message, restored);
  }
}

// A message from another page. This one only tells how it went.
async function sendLate(message, notice) {
  const response = await post(message, { "X-Late": "true" });
  const unsaved = `Your ${message.values.about} is not saved`;
  if (response.headers.has("HX-Redirect")) {
    outbox.remove(message);
    notice.className = "notice";
    notice.textContent = `This browser has now sent what it could not before. ${await response.text()}`;
  } else if (isRefusal(response, true)) {
    const why = Object.assign(document.createElement("button"), { className: "link", textContent: "See why" });
    why.addEventListener("click", () => showRefusal(message));
    notice.className = "notice error";
    notice.replaceChildren(`${unsaved}: it was sent late, and the site refused it. `, why);
  } else {
    notice.className = "notice error";
    if (!notice.textContent) notice.textContent = `${unsaved} yet. This browser keeps trying.`;
    setTimeout(sendLate, RETRY_MS, message, notice);
  }
}

// Nothing was saved. Sent as an ordinary form, it brings the page that says why.
function showRefusal(message) {
  outbox.remove(message);
  const plain = Object.assign(document.createElement("form"), { action: message.action, method: "post" });
  for (const [name, value] of Object.entries({ ...message.values, csrfmiddlewaretoken: csrf })) {
    plain.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.appendChild(plain).submit();
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const { csrfmiddlewaretoken, ...values } = Object.fromEntries(new FormData(form, event.submitter));
  const action = event.submitter?.getAttribute("formaction") ?? location.pathname + location.search;
  send(outbox.add(action, { ...values, page: location.pathname, about: event.submitter?.dataset.kept ?? form.dataset.kept }), false);
});

// A page that the Back button revives has spent its token.
addEventListener("pageshow", ({ persisted }) => persisted && form && location.reload());

// Votes on abstracts are sent by the Screen page alone, in order.
const { screen, screenOwner } = document.querySelector("meta[name=outbox]").dataset;
if (location.pathname !== screen && new Outbox(screenOwner).messages.length) {
  const link = Object.assign(document.createElement("a"), { href: screen, textContent: "Open the Screen page to send them." });
  const notice = Object.assign(document.createElement("p"), { role: "alert", className: "notice error" });
  notice.append("This browser holds screening decisions that are not saved yet. ", link);
  document.querySelector("main").prepend(notice);
}

const own = form && outbox.messages.find(({ values }) => values.page === location.pathname);
if (own) send(own, true);
for (const message of own ? [] : outbox.messages) {
  const notice = Object.assign(document.createElement("p"), { role: "alert" });
  document.querySelector("main").prepend(notice);
  sendLate(message, notice);
}
