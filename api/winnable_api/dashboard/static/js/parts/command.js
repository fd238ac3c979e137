// The command line that reproduces a job.

import { limits } from "../lib/page.js";
import { changeList } from "./catalog.js";

/** The job's name is left out: it is a user's text, and changes no result. */
export function commandFor(job) {
  return [
    `winnable run ${job.variant}`,
    ...changeList(job).map((change) => `--rule ${change}`),
    whichDeals(job),
    String(job.first_deal) !== "1" && `--first-deal ${job.first_deal}`,
    job.numbering !== "winnable" && `--numbering ${job.numbering}`,
    job.max_nodes !== limits.defaultNodes && `--max-nodes ${job.max_nodes}`,
    !job.pruning && "--no-pruning",
    job.verify && "--verify",
  ].filter(Boolean).join(" ");
}

function whichDeals(job) {
  if (job.decks_sha256) return "--decks FILE";
  // The rate of a job that was stopped is over the deals before its first gap.
  if (job.state === "cancelled" && job.unbroken) return `--deals ${job.unbroken}`;
  return job.pilot ? `--precision ${job.precision}` : `--deals ${job.deals}`;
}
