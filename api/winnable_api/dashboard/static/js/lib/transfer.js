// Handing things to the user: through the clipboard, or as a download.

import { allowDownloads, getFile, PREFIX, tryDownload } from "./api.js";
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

/** A file of the API's, of any size: the browser streams it to disk by itself. */
export async function download(path) {
  await tryDownload(path);
  await allowDownloads();
  follow(PREFIX + path, "");
}

/** The same through the page, which can then have the workers search, and tell why a download broke off. */
export const fetchAndSave = async (path, name) => save(await getFile(path), name);

export const saveJson = (value, name) => save(`${JSON.stringify(value, null, 2)}\n`, name);

/** `content` is a text or a Blob. */
export function save(content, name) {
  const address = URL.createObjectURL(new Blob([content]));
  follow(address, name);
  setTimeout(() => URL.revokeObjectURL(address), KEEP_BLOB_MS);
}

const follow = (href, name) => html("a", { href, download: name }).click();
