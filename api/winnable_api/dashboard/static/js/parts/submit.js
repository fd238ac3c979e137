// From the `job_fields` of fields.html to submitted jobs.

import { post, randomKey } from "../lib/api.js";
import { digits, fraction, readFile, wholeNumber } from "../lib/forms.js";
import { limits } from "../lib/page.js";

// A form that is sent again after a failure keeps its keys, so that it starts no job twice.
const keys = new Map();

/** A job's request, without its rules. */
export async function readJobFields({ elements }) {
  return {
    ...(await whichDeals(elements)),
    max_nodes: wholeNumber(elements.max_nodes),
    verify: elements.verify.checked,
    pruning: !elements.no_pruning.checked,
    name: elements.name.value.trim() || null,
  };
}

/** Submits the jobs in order, and gives their ids. */
export async function submitJobs(requests) {
  const ids = [];
  for (const request of requests) {
    const text = JSON.stringify(request);
    if (!keys.has(text)) keys.set(text, randomKey());
    ids.push((await post("/jobs", request, { "Idempotency-Key": keys.get(text) })).id);
  }
  keys.clear();
  return ids;
}

async function whichDeals(elements) {
  const source = elements.source.value;
  if (source === "deal_file") {
    return { deal_file: await readFile(elements.deal_file, limits.bodyBytes, "readAsText") };
  }
  const size = source === "deals" ? wholeNumber(elements.deals) : fraction(elements.precision);
  return {
    [source]: size,
    first_deal: digits(elements.first_deal),
    numbering: elements.numbering.value,
  };
}
