// Decisions that the server has not acknowledged, oldest first. They outlive a reload, a crash and a sign-out.
// Each has a key of its own, so that two tabs cannot overwrite each other's; the server counts a token once.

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

  add(action, values) {
    const message = { action, values, at: Math.max(Date.now(), (this.#waiting.at(-1)?.at ?? 0) + 1) };
    localStorage.setItem(this.#prefix + values.token, JSON.stringify(message));
    this.#waiting.push(message);
  }

  remove(message) {
    localStorage.removeItem(this.#prefix + message.values.token);
    this.#waiting = this.#waiting.filter((other) => other !== message);
  }
}
