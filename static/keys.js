// A key presses the button that names it in data-key. The page also has a #note in a #note-field, and a #help.

const [note, field, help, keysOn] = ["note", "note-field", "help", "keys-on"].map((id) => document.getElementById(id));

const actions = {
  note() {
    field.hidden = false;
    note.focus();
  },
  help: () => help.showModal(),
};

// `leaveNote` puts the focus back on what is being read.
export function listenToKeys(leaveNote) {
  document.addEventListener("click", ({ target }) => actions[target.closest("button[data-key]")?.dataset.action]?.());

  document.addEventListener("keydown", (event) => {
    if (event.target === note && event.key === "Escape") return leaveNote();
    if (event.target.matches("textarea, select, input:not([type=checkbox])")) return;
    // A key held down would decide on records that no one has read.
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || help.open || !keysOn.checked) return;
    const button = document.querySelector(`button[data-key="${CSS.escape(event.key.toLowerCase())}"]:not(.card + .card *, [inert] *)`);
    if (button) {
      event.preventDefault();
      button.click();
    }
  });

  keysOn.checked = !localStorage.getItem("keys-off");
  keysOn.addEventListener("change", () => localStorage.setItem("keys-off", keysOn.checked ? "" : "1"));
}
