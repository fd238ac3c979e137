// What can be done to a job from its page: cancel, resume, delete, extend and retry.

import { jobPath, post, remove } from "../lib/api.js";
import { byId, fill } from "../lib/dom.js";
import { count, counted } from "../lib/format.js";
import { onSubmit, wholeNumber } from "../lib/forms.js";
import { limits, subject } from "../lib/page.js";
import { isOpen, isStopped, jobTitle } from "./jobs.js";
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
  actions.querySelector("[value=resume]").hidden = !isStopped(job);
  offer(extend, 2 * job.deals, whyNotExtend(),
    "Only the new deals are solved. Four times the deals halve the interval.");
  offer(retry, largerBudget(job.max_nodes), whyNotRetry(),
    `${counted(job.unknown, "deal")} stayed unknown at ${counted(job.max_nodes, "node")}.`);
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
  return job.pilot ? "The pilot has yet to fix this job’s size." : null;
}

function whyNotRetry() {
  if (!job.unknown) return "No deal is unknown.";
  if (isOpen(job) || job.done < job.deals) return "Unknown deals can be retried once all are finished.";
  const spent = job.max_nodes >= limits.maxNodes && !job.crashed;
  return spent ? "This job has had the largest budget." : null;
}
