// The screening page. A key shows the next card at once; the decision follows through the outbox, in order.

import { listenToKeys } from "./keys.js";
import { Outbox, RETRY_MS, causeOf, warn } from "./outbox.js";

const SLOW_MS = 3000;

const byId = (id) => document.getElementById(id);
const [deck, note, alarm] = ["deck", "note", "unsaved"].map(byId);
const outbox = new Outbox(document.querySelector("meta[name=outbox]").dataset.screenOwner);
let shown, shownAt, sending, timer;

const unsent = () => outbox.messages.flatMap(({ values }) => values.record ?? []);
const undoing = () => outbox.messages.some(({ action }) => action === "undo");

function showTopCard() {
  const seen = new Set(unsent());
  for (const card of [...deck.children]) {
    if (seen.has(card.dataset.record)) card.remove();
    seen.add(card.dataset.record);
  }
  if (deck.firstElementChild === shown) return;
  if (shown) shown.dataset.note = note.value;
  shown = deck.firstElementChild;
  shownAt = performance.now();
  note.value = shown?.dataset.note ?? "";
  byId("note-field").hidden = !note.value;
  shown?.querySelector("h2").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function decide({ choice, reason = "" }) {
  if (!shown || undoing()) return; // During an undo, the card on screen is about to change.
  const { record, token } = shown.dataset;
  const seconds = ((performance.now() - shownAt) / 1000).toFixed(1);
  outbox.add("decide", { record, token, choice, reason, note: note.value, seconds });
  const said = { include: "Included", exclude: "Excluded", maybe: "Maybe" }[choice];
  byId("said").textContent = `${said}${reason && ` (${reason})`}: ${shown.querySelector("h2").textContent}`;
  showTopCard();
  send();
}

const actions = {
  undo() {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    const token = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    const taken = outbox.messages.map(({ values }) => values.vote);
    const vote = outbox.messages.findLast(({ action, values }) => action === "decide" && !taken.includes(values.token));
    outbox.add("undo", { token, vote: vote?.values.token ?? "" });
    send();
  },
  duplicate: () => shown && location.assign(shown.dataset.flag),
};

function send() {
  if (sending) return;
  clearTimeout(timer);
  sending = outbox.messages[0] ?? { action: "refill" };
  timer = setTimeout(() => warn(outbox, "network"), SLOW_MS);
  const hand = [...deck.children].map((card) => card.dataset.record);
  const later = outbox.messages.slice(1).flatMap(({ values }) => values.record ?? []);
  const waited = sending.at ? Math.max(0, Math.floor((Date.now() - sending.at) / 1000)) : 0;
  htmx
    .ajax("POST", `${deck.dataset.url}${sending.action}/`, {
      source: deck,
      target: deck,
      swap: sending.action === "undo" ? "afterbegin" : "beforeend",
      values: { ...sending.values, waited, hand: hand.join(" "), unsent: later.join(" ") },
    })
    .catch(() => {}); // htmx:afterRequest hears of every failure.
}

deck.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr } }) => {
  if (elt !== deck) return; // A tag on a card saves itself.
  const saved = xhr.status === 200;
  if (saved && sending.values) outbox.remove(sending);
  sending = null;
  clearTimeout(timer);
  warn(outbox, saved ? null : causeOf(xhr.status));
  showTopCard();
  announceNews();
  if (outbox.messages.length || !shown) timer = setTimeout(send, saved && outbox.messages.length ? 0 : RETRY_MS);
});

deck.addEventListener("gone", ({ detail }) => {
  for (const record of detail.records) deck.querySelector(`[data-record="${record}"]`)?.remove();
});

// These parts are replaced with every answer, so they cannot be live regions themselves.
function announceNews() {
  const news = (document.querySelector("#progress .notice") ?? document.querySelector("#deck:not(:has(.card)) ~ #idle h2"))?.textContent ?? "";
  if (byId("announcer").textContent !== news) byId("announcer").textContent = news;
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-key]")?.dataset;
  if (button) button.choice ? decide(button) : actions[button.action]?.();
});

listenToKeys(() => shown?.querySelector("h2").focus({ preventScroll: true }));

byId("discard").addEventListener("click", () => {
  if (outbox.messages.length) outbox.remove(outbox.messages[0]);
  warn(outbox, null);
});

addEventListener("beforeunload", (event) => !alarm.hidden && outbox.messages.length && event.preventDefault());

showTopCard();
if (outbox.messages.length || !shown) send();
