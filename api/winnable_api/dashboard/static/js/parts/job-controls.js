// What can be done to a job from its page: cancel, resume, delete, extend and retry.

import { jobPath, post, remove } from "../lib/api.js";
import { byId, fill } from "../lib/dom.js";
import { count, counted } from "../lib/format.js";
import { onSubmit, wholeNumber } from "../lib/forms.js";
import { limits, subject } from "../lib/page.js";
import { isOpen, isStopped, jobTitle } from "./jobs.js";
import { isBlind } from "./players.js";
import { largerBudget } from "./solve.js";

const path = jobPath(subject.job);
const [actions, extend, retry] = ["actions", "extend", "retry"].map(byId);

let job;

/** `changed` is called after each change. */
export function setUpControls(changed) {
  onSubmit(actions, async (action) => {
    if (action === "delete") return deleteJob();
    if (action === "cancel") await post(`${path}/cancel`);
    else await post(`${path}/extend`, { deals: job.deals });
    return changed();
  });
  for (const [form, field] of [[extend, "deals"], [retry, "max_nodes"]]) {
    onSubmit(form, async () => {
      await post(`${path}/${form.id}`, { [field]: wholeNumber(form.elements[field]) });
      form.reset();
      changed();
    });
  }
}

export function showControls(latest) {
  job = latest;
  actions.querySelector("[value=cancel]").hidden = !isOpen(job);
  const resume = actions.querySelector("[value=resume]");
  resume.hidden = isOpen(job) || !(isStopped(job) || job.losses_in_doubt);
  fill(resume, isStopped(job) ? "Resume" : "Solve the losses again");
  offer(extend, 2 * job.deals, whyNotExtend(),
    "Only the new deals are solved. Four times the deals halve the interval.");
  retry.hidden = isBlind(job) || job.score || job.graded;
  offer(retry, job.retrying ? job.max_nodes : largerBudget(job.max_nodes), whyNotRetry(), unknownWords(job));
}

/** Which budget the unknown deals have had. During a retry, that is not the job's for all. */
export function unknownWords({ unknown, retrying, max_nodes: budget, previous_max_nodes: before, losses_in_doubt: inDoubt }) {
  if (retrying && inDoubt) return `${counted(retrying, "lost or unknown deal")} still to solve again.`;
  const stayed = `${counted(unknown - retrying, "deal")} stayed unknown at ${counted(budget, "node")}.`;
  if (!retrying) return stayed;
  const waiting = `${counted(retrying, "unknown deal")} ${retrying === 1 ? "has" : "have"} had only ${counted(before, "node")}.`;
  return unknown > retrying ? `${waiting} ${stayed}` : waiting;
}

async function deleteJob() {
  if (!confirm(`Delete “${jobTitle(job)}” and all its results?`)) return;
  await remove(path);
  location.assign("/");
}

/** A default value shows until the user has typed, and never overwrites what was typed. */
function offer(form, suggestion, obstacle, hint) {
  const input = form.querySelector("input");
  if (input.defaultValue !== count(suggestion)) input.defaultValue = count(suggestion);
  for (const control of form.elements) control.disabled = Boolean(obstacle);
  fill(form.querySelector(".note"), obstacle ?? hint);
}

function whyNotExtend() {
  if (job.decks_sha256) return "This job is over a file, and has all of its decks.";
  if (!job.pilot) return null;
  return job.precision ? "The pilot has yet to fix this job’s size." : "The job is still looking for its deals.";
}

function whyNotRetry() {
  if (!job.unknown) return "No deal is unknown.";
  if (isOpen(job)) return "Unknown deals can be retried once the job has ended, or been cancelled.";
  const spent = job.max_nodes >= limits.maxNodes && !job.crashed && !job.retrying;
  return spent ? "This job has had the largest budget." : null;
}
