// Handing things to the user: through the clipboard, or as a download.

import { html } from "./dom.js";

const FEEDBACK_MS = 1500;

// Long enough for any browser to have begun saving.
const KEEP_BLOB_MS = 60_000;

export function copyOnClick(button, getText) {
  const label = button.textContent;
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(getText());
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), FEEDBACK_MS);
    } catch {
      // A page served over plain HTTP from another machine has no clipboard.
      prompt("Copy this:", getText());
    }
  });
}

/** The browser streams the file to disk by itself. */
export function download(address, name = "") {
  html("a", { href: address, download: name }).click();
}

/** `content` is a text or a Blob. */
export function save(content, name) {
  const address = URL.createObjectURL(new Blob([content]));
  download(address, name);
  setTimeout(() => URL.revokeObjectURL(address), KEEP_BLOB_MS);
}
