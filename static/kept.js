// A form marked data-kept stays in the outbox until the server acknowledges it, and is sent again until then.

import { Outbox, RETRY_MS, causeOf, warn } from "./outbox.js";

const TIMEOUT_MS = 20000;

const form = document.querySelector("form[data-kept]");
const outbox = new Outbox(`${form.dataset.kept}${location.pathname}`);
const csrf = form.elements.csrfmiddlewaretoken.value;

// `restored`: it comes from an earlier visit, so this page's sign-in is fresh and a 403 is meant.
async function send(message, restored) {
  form.inert = true;
  const response = await fetch(message.action, {
    method: "POST",
    headers: { "HX-Request": "true" },
    body: new URLSearchParams({ ...message.values, csrfmiddlewaretoken: csrf }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => ({ status: 0 }));
  const next = response.headers?.get("HX-Redirect");
  if (next || response.ok || causeOf(response.status) === "refused" || (restored && response.status === 403)) {
    outbox.remove(message);
    warn(outbox, null);
    next ? location.assign(next) : showRefusal(message);
  } else {
    warn(outbox, causeOf(response.status));
    setTimeout(send, RETRY_MS, message, restored);
  }
}

// Nothing was saved. Sent as an ordinary form, it brings the page that says why.
function showRefusal({ action, values }) {
  const plain = Object.assign(document.createElement("form"), { action, method: "post" });
  for (const [name, value] of Object.entries({ ...values, csrfmiddlewaretoken: csrf })) {
    plain.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.appendChild(plain).submit();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { csrfmiddlewaretoken, ...values } = Object.fromEntries(new FormData(form, event.submitter));
  send(outbox.add(event.submitter?.formAction ?? form.action, values), false);
});

// A page that the Back button revives has spent its token.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

if (outbox.messages.length) send(outbox.messages[0], true);
