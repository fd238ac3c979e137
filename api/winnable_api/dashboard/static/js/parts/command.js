// The command line that reproduces a job.

import { changeList } from "./catalog.js";
import { difficultyText, gradeText, isStopped } from "./jobs.js";
import { hasOwnBudget, isBlind } from "./players.js";

/** Why no command gives the job's counts, or null if one does. */
export function whyNoCommand(job) {
  if (job.retrying) return "No command gives these counts until the retry is finished, since the deals have had different budgets.";
  if (!isStopped(job)) return null;
  if (job.decks_sha256 && job.unbroken < job.deals) return "No command stops part of the way through a file. Resume the job.";
  return job.unbroken ? null : "The job was stopped before its first deal was finished.";
}

/** The job's name is left out: it is a user's text, and changes no result. */
export function commandFor(job) {
  return [
    `winnable run ${job.variant}`,
    ...changeList(job).map((change) => `--rule ${change.replace(/=$/, "=none")}`),
    whichDeals(job),
    job.file_format && `--format ${job.file_format}`,
    String(job.first_deal) !== "1" && `--first-deal ${job.first_deal}`,
    job.numbering !== "winnable" && `--numbering ${job.numbering}`,
    isBlind(job) && `--player ${job.player}`,
    job.peek && "--peek",
    job.tries && `--tries ${job.tries}`,
    job.score && "--score",
    job.graded && "--graded",
    hasOwnBudget(job) && `--max-nodes ${job.max_nodes}`,
    !job.pruning && "--no-pruning",
    job.engine === "general" && "--engine general",
    job.verify && "--verify",
  ].filter(Boolean).join(" ");
}

function whichDeals(job) {
  if (job.decks_sha256) return "--decks FILE";
  // The rate of a job that was stopped is over the deals before its first gap.
  if (isStopped(job)) return `--deals ${job.unbroken}`;
  if (job.find === null) return job.pilot ? `--precision ${job.precision}` : `--deals ${job.deals}`;
  return [
    `--find ${job.find}`,
    job.difficulty && `--difficulty ${difficultyText(job.difficulty)}`,
    job.grade && `--grade ${gradeText(job.grade)}`,
    job.most_deals && `--deals ${Math.max(job.most_deals, job.deals)}`,
  ].filter(Boolean).join(" ");
}
