// The keys work as the page's hint says, whichever control was used last.

import { byId } from "../lib/dom.js";

/** `keysInUse` gives what each key does now. */
export function listenToKeys(keysInUse) {
  const focusTable = () => byId("table").focus({ preventScroll: true });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const action = keysInUse()[key.length === 1 ? key.toLowerCase() : key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || needsKey(target, key)) return;
    if (action() === false) return;
    event.preventDefault();
    if (key !== " ") focusTable();
  });

  // A button that was clicked would keep the focus, and take Space and Enter for itself.
  document.addEventListener("click", ({ target, pointerType }) => {
    if (pointerType && target.closest(".heading button, #viewer :is(button, .tick)")) focusTable();
  }, { capture: true });
}

/** Whether a control that was reached by the Tab key cannot be worked without this key. */
function needsKey(control, key) {
  if (control.closest("form, #write")) return true;
  if (control.matches("select")) return ["ArrowUp", "ArrowDown"].includes(key);
  if (key === "Enter") return control.matches("a, button, summary");
  return key === " " && control.matches("button, input, summary") && !control.closest("#player");
}
