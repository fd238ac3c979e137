// The pieces of a job that several pages show.

import { jobPath } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { capitalized, count, counted, duration, percent, rate, roughly } from "../lib/format.js";
import { BUSY_SECONDS, IDLE_SECONDS } from "../lib/page.js";
import { gameName } from "./catalog.js";

export const VERDICTS = ["won", "lost", "unknown"];

const SIGNS = { won: "✓", lost: "✕", unknown: "?" };

export const isOpen = (job) => ["queued", "running", "cancelling"].includes(job.state);

export const isStopped = (job) => ["cancelled", "failed"].includes(job.state);

/** How long to wait before asking about these jobs again. */
export const pauseFor = (jobs) => (jobs.some(isOpen) ? BUSY_SECONDS : IDLE_SECONDS);

export const jobTitle = (job) => job.name || gameName(job);

export const jobLink = (job, text = jobTitle(job)) => html("a", { href: jobPath(job.id) }, text);

export const stateBadge = ({ state }) => html("span.badge", { class: state }, capitalized(state));

export const verdictLabel = (verdict) => `${SIGNS[verdict]} ${capitalized(verdict)}`;

export const verdictBadge = (verdict) => html("span.badge", { class: verdict }, verdictLabel(verdict));

export const dealLink = (job, deal) =>
  html("a.chip", { href: `${jobPath(job.id)}/deals/${deal}`, "data-key": deal }, String(deal));

/** Such as "deals 1 to 1,000", of the whole job or of a part of it. */
export function dealRange(job, { first_deal: first, deals } = job) {
  if (job.decks_sha256) return counted(deals, "own deck");
  const whose = job.numbering === "pysolfc" ? "PySolFC " : "";
  if (deals === 1) return `${whose}deal ${count(first)}`;
  return `${whose}deals ${count(first)} to ${count(BigInt(first) + BigInt(deals) - 1n)}`;
}

export function progressBar(job) {
  const share = (job.done - job.retrying) / job.deals;
  const attributes = {
    class: job.state,
    role: "progressbar",
    "aria-label": "Deals finished",
    "aria-valuemax": job.deals,
    "aria-valuenow": job.done - job.retrying,
  };
  return html("div.bar", attributes, html("div", { style: `width: ${percent(share)}` }));
}

export function progressWords(job) {
  if (job.retrying) return `${counted(job.retrying, "unknown deal")} to retry`;
  if (job.state === "done") return counted(job.deals, "deal");
  return `${count(job.done)} of ${counted(job.deals, job.pilot ? "pilot deal" : "deal")}`;
}

export function timeWords(job) {
  if (!isOpen(job)) return job.done ? `in ${duration(job.elapsed_seconds)}` : "";
  return job.eta_seconds === null ? "" : `${duration(job.eta_seconds)} left`;
}

export const speedWords = (job) =>
  job.deals_per_second ? `${roughly(job.deals_per_second)} deals a second` : "";

/** For a table. */
export function rateCell(job) {
  if (!job.unbroken) return "–";
  const { estimate, range } = rate(job.win_rate);
  return [html("strong", estimate), html("small", range)];
}
