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

document.addEventListener("change", ({ target }) => {
  const { most } = target.dataset;
  if (most) target.setCustomValidity(target.files.length > most ? `Choose at most ${most} files at a time.` : "");
});

document.addEventListener("input", ({ target }) => {
  if (target.type === "range") document.querySelector(`output[for="${target.id}"]`).value = `${target.value}%`;
});

// A part of a page that follows the server must not pass for current when it is not. The deck has its own alarm.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.elt.id === "deck") return;
  if (detail.xhr.status === 401) location.reload();
  document.getElementById("offline").hidden = Boolean(detail.successful);
});
