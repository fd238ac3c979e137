// A job's deals: a page of them all, and the ones that it was asked to find.

import { get, getFile, jobPath, Problem } from "../lib/api.js";
import { byId, fill, html } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { digits, onSubmit } from "../lib/forms.js";
import { subject } from "../lib/page.js";
import { dealLink, verdictBadge } from "./jobs.js";
import { isBlind } from "./players.js";

const PAGE_SIZE = 24;
const MOST_FOUND_SHOWN = 100;

const path = jobPath(subject.job);
const form = byId("deal-pager");

let job;
let start = 0;
let foundShown = null;

onSubmit(form, async (step) => {
  start = step === "go" ? typedOffset() : Math.max(start + PAGE_SIZE * Number(step), 0);
  await showPage();
});

export async function showDeals(latest) {
  job = latest;
  await Promise.all([showPage(), job.find !== null && showFound()]);
}

async function showPage() {
  const from = start;
  const { deals, total, next_start: next } = await get(`${path}/deals?start=${from}&limit=${PAGE_SIZE}`);
  if (from !== start) return;
  byId("deal-list").classList.toggle("named", deals.some((deal) => deal.name));
  fill(byId("deal-list"), deals.map(item));
  fill(byId("deal-place"), `${count(from + 1)} to ${count(from + deals.length)} of ${count(total)}`);
  form.hidden = total <= PAGE_SIZE;
  form.querySelector("[value='-1']").disabled = from === 0;
  form.querySelector("[value='1']").disabled = next === null;
}

function item({ deal, name, verdict, min_nodes: least, max_nodes: most, tries_won: won }) {
  const effort = least === most ? count(least) : `${count(least)}–${count(most)}`;
  const detail = won === null ? !isBlind(job) && `${effort} nodes` : `${won} of ${job.tries} won`;
  return html("li", { "data-key": deal }, dealLink(job, deal), name && html("bdi", name),
    verdict && verdictBadge(verdict), html("small", verdict ? detail : "Not finished"));
}

function typedOffset() {
  const input = form.elements.deal;
  input.value = input.value.replace(job.numbering === "pysolfc-ms" ? /^\s*ms/i : /^\s*#/, "");
  const offset = Number(BigInt(digits(input)) - BigInt(job.first_deal));
  if (offset < 0 || offset >= job.deals) throw new Problem("The job does not have that deal.", "deal");
  return offset;
}

/** This reads the job up to the last of them, so it is asked only when there are new ones. */
async function showFound() {
  const wanted = Math.min(job.found, job.find, MOST_FOUND_SHOWN);
  const state = `${wanted} ${job.state}`;
  if (state === foundShown) return;
  const lines = (await (await getFile(`${path}/deals.jsonl?limit=${wanted}`)).text()).split("\n").filter(Boolean);
  const more = Math.min(job.found, job.find) - lines.length;
  foundShown = state;
  byId("found-panel").hidden = false;
  fill(byId("found"), lines.map((line) => dealLink(job, JSON.parse(line).deal)),
    html("small", lines.length ? more > 0 && `and ${count(more)} more, in the download below` : "None so far"));
}
