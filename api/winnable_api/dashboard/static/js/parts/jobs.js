// The pieces of a job that several pages show.

import { jobPath } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { capitalized, count, counted, duration, moment, percent, rate, roughly } from "../lib/format.js";
import { BUSY_SECONDS, IDLE_SECONDS } from "../lib/page.js";
import { gameName } from "./catalog.js";
import { ownerOf } from "./numbering.js";

export const VERDICTS = ["won", "lost", "unknown"];

export const OPEN_STATES = ["queued", "running", "cancelling"];

const SIGNS = { won: "✓", lost: "✕", unknown: "?" };

export const isOpen = (job) => OPEN_STATES.includes(job.state);

export const isStopped = (job) => ["cancelled", "failed"].includes(job.state);

/** How long to wait before asking about these jobs again. */
export const pauseFor = (jobs) => (jobs.some(isOpen) ? BUSY_SECONDS : IDLE_SECONDS);

export const jobTitle = (job) => job.name || gameName(job);

export const jobLink = (job, text = jobTitle(job)) => html("a", { href: jobPath(job.id) }, text);

export const stateBadge = ({ state, stalled_since: stalled }) =>
  html("span.badge", { class: stalled ? "stalled" : state }, stalled ? "Stalled" : capitalized(state));

export const verdictLabel = (verdict) => `${SIGNS[verdict]} ${capitalized(verdict)}`;

export const verdictBadge = (verdict) => html("span.badge", { class: verdict }, verdictLabel(verdict));

/** From 32000 on, PySolFC's ms numbers are other deals than its bare ones. */
const dealNumber = (job, deal, write) => (job.numbering === "pysolfc-ms" && !job.decks_sha256 ? `ms${deal}` : write(deal));

export const dealLink = (job, deal) =>
  html("a.chip", { href: `${jobPath(job.id)}/deals/${deal}`, "data-key": deal }, dealNumber(job, deal, String));

/** Such as "deals 1 to 1,000", of the whole job or of a part of it. */
export function dealRange(job, { first_deal: first, deals } = job) {
  if (job.file_format === "numbers") return counted(deals, `listed ${ownerOf(job.numbering)}deal`);
  if (job.decks_sha256) return counted(deals, "own deck");
  const [from, to] = [first, BigInt(first) + BigInt(deals) - 1n].map((deal) => dealNumber(job, deal, count));
  return `${ownerOf(job.numbering)}${deals === 1 ? `deal ${from}` : `deals ${from} to ${to}`}`;
}

export function progressBar(job) {
  const isLooking = job.find !== null && job.pilot;
  const [now, most] = isLooking ? [Math.min(job.found, job.find), job.find] : [job.done - job.retrying, job.deals];
  const attributes = {
    role: "progressbar",
    "aria-label": isLooking ? "Deals found" : "Deals finished",
    "aria-valuemax": most,
    "aria-valuenow": now,
  };
  // The finished part is cut up by verdict, so that a full bar never reads as all won.
  const parts = isLooking ? { won: 1 } : Object.fromEntries(VERDICTS.map((verdict) => [verdict, job[verdict] / (job.done || 1)]));
  return html("div.bar", attributes, Object.entries(parts).map(([verdict, share]) =>
    html("div", { class: verdict, style: `width: ${percent((share * now) / most)}` })));
}

export function progressWords(job) {
  if (job.retrying) return `${isOpen(job) ? "" : "Retry unfinished: "}${counted(job.retrying, job.losses_in_doubt ? "deal" : "unknown deal")} to retry`;
  if (job.find !== null && (job.pilot || job.state === "done")) {
    return `${count(Math.min(job.found, job.find))} of ${count(job.find)} found in ${counted(job.done, "deal")}`;
  }
  if (job.state === "done") return counted(job.deals, "deal");
  return `${count(job.done)} of ${counted(job.deals, job.pilot ? "pilot deal" : "deal")}`;
}

export function timeWords(job) {
  if (!isOpen(job)) return job.done ? `in ${duration(job.elapsed_seconds)}` : "";
  if (job.stalled_since) return `stalled since ${moment(job.stalled_since)}`;
  return job.eta_seconds === null ? "" : `${duration(job.eta_seconds)} left`;
}

export const speedWords = (job) =>
  job.deals_per_second || job.stalled_since ? `${roughly(job.deals_per_second)} deals a second` : "";

/** Such as "10-30%", as the API and the command line read it. */
export const difficultyText = (shares) => `${shares.map((share) => Number((100 * share).toPrecision(12))).join("-")}%`;

export const gradeText = ([low, high]) => (low === high ? `${low}` : `${low}-${high}`);

/** For a table. */
export function rateCell(job) {
  if (!job.unbroken) return "–";
  const { estimate, range } = rate(job.win_rate);
  return [html("strong", estimate), html("small", [range, ...cautions(job).map(({ label }) => label)].join(" · "))];
}

/** What the reader of these jobs' file of decks passed over. */
export function skippedNotice(jobs) {
  const sentences = [...new Set(jobs.flatMap((job) => job.skipped))];
  return sentences.length > 0 && html("p.notice", html("strong", "Not all of the file was read as deals. "), sentences.join(" "));
}

/** Why a job's verdicts may be wrong: each reason's `label` and `words`. They go wherever its figures do. */
export const cautions = (job) => [
  job.audit?.refuted.length > 0 && {
    label: "Refuted",
    words: `An audit found ${count(job.audit.refuted.length)} of its verdicts to be wrong.`,
  },
  job.losses_in_doubt && {
    label: "Losses in doubt",
    words: "The solver version that found them has a known fault under these rules, so some may be winnable.",
  },
  job.uploaded && { label: "Uploaded", words: "The job came from a result file, whose verdicts were taken on trust." },
].filter(Boolean);

/** `name` says which job, on a page that has several. */
export const cautionNotices = (job, name) =>
  cautions(job).map(({ label, words }) => html("p.notice", html("strong", `${name ? `${name}: ` : ""}${label}. `), words));

const ENGINES = { "": "Agnes engine", klondike: "Klondike engine", general: "General engine", blind: "Blind players" };

/** Such as "Klondike engine, version 2". */
export function engineWords(code) {
  const [, name = "", version] = code.match(/^(?:([a-z]+)-)?(\d+)$/) ?? [];
  return version && ENGINES[name] ? `${ENGINES[name]}, version ${version}` : code;
}
