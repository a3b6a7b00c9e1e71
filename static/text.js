// The page of one full text. Each decision loads the next, so the focus and the news have to be put in place.

import { listenToKeys } from "./keys.js";

const announce = (text) => (document.getElementById("announcer").textContent = text);
const toArticle = () => document.querySelector("h1").focus({ preventScroll: true });

listenToKeys(toArticle);

document.querySelector("button.exclude").addEventListener("click", (event) => {
  const reason = document.querySelector("button[name=reason]");
  if (!reason) return;
  event.preventDefault();
  reason.focus();
  document.getElementById("why").hidden = false;
});

if (!location.hash) toArticle();
announce(document.querySelector("main > .notice:not([hidden])")?.textContent ?? "");
