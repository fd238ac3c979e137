// Sending a request that starts work.

import { post, randomKey } from "../lib/api.js";

// Until the page is left, a request that is sent again keeps its key, and so starts nothing twice.
const keys = new Map();
addEventListener("pagehide", () => keys.clear());

export function submitOnce(path, request) {
  const text = JSON.stringify([path, request]);
  if (!keys.has(text)) keys.set(text, randomKey());
  return post(path, request, { "Idempotency-Key": keys.get(text) });
}
