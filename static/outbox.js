// Decisions that the server has not acknowledged, oldest first. They outlive a reload, a crash and a sign-out.
// Each has a key of its own, so that two tabs cannot overwrite each other's; the server counts a token once.

export const RETRY_MS = 1500;

export class Outbox {
  #prefix;
  #waiting;

  constructor(owner) {
    this.#prefix = `outbox:${owner}:`;
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    this.#waiting = keys.map((key) => JSON.parse(localStorage.getItem(key))).sort((a, b) => a.at - b.at);
  }

  get messages() {
    return this.#waiting;
  }

  // The server refuses a NUL for good, which would hold up every later decision too.
  add(action, typed) {
    const values = Object.fromEntries(Object.entries(typed).map(([name, text]) => [name, text.replaceAll("\0", "")]));
    const message = { action, values, at: Math.max(Date.now(), (this.#waiting.at(-1)?.at ?? 0) + 1) };
    localStorage.setItem(this.#prefix + values.token, JSON.stringify(message));
    this.#waiting.push(message);
    return message;
  }

  remove(message) {
    localStorage.removeItem(this.#prefix + message.values.token);
    this.#waiting = this.#waiting.filter((other) => other !== message);
  }
}

export const causeOf = (status) => ({ 400: "refused", 401: "session", 403: "session", 404: "refused", 507: "full" })[status] ?? "network";

// Shows templates/unsaved.html with this cause, or hides it if there is none.
export function warn(outbox, cause) {
  const alarm = document.getElementById("unsaved");
  const count = outbox.messages.length;
  alarm.hidden = !cause;
  alarm.querySelector("[data-count]").textContent = count ? `${count} decision${count > 1 ? "s" : ""} not saved yet.` : "";
  for (const text of alarm.querySelectorAll("[data-cause]")) text.hidden = text.dataset.cause !== cause;
}
