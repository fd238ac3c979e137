// Two jobs, deal by deal.

import { chartIn } from "../charts/chart.js";
import { intervalChart } from "../charts/intervals.js";
import { comparePath, get, getLong, jobPath } from "../lib/api.js";
import { byId, fill, html } from "../lib/dom.js";
import { count, counted, moment, points, pValue } from "../lib/format.js";
import { onSubmit } from "../lib/forms.js";
import { eventually, poll, query } from "../lib/page.js";
import { download } from "../lib/transfer.js";
import { gameName } from "../parts/catalog.js";
import { cautionNotices, dealLink, dealRange, isOpen, jobLink, pauseFor } from "../parts/jobs.js";
import { isBlind, playerInWords, playerTitle, searchWords } from "../parts/players.js";

// The most that the API lists at once. An older job is compared from its own page.
const MOST_CHOICES = 500;
const FLIPS_SHOWN = 24;

const ids = [query.get("first"), query.get("second")];
const drawPlot = chartIn(byId("plot"), intervalChart);

/** A job's game, with its player and its search unless the `other` has the same or they are usual. */
function questionName(job, other) {
  const isSameSearch = other && ["max_nodes", "pruning", "engine"].every((name) => job[name] === other[name]);
  const namesPlayer = isBlind(job) || (other && isBlind(other));
  return [gameName(job), namesPlayer && playerTitle(job), ...(isSameSearch ? [] : searchWords(job))].filter(Boolean).join(", ");
}

const fullName = (job, other) => [job.name, questionName(job, other)].filter(Boolean).join(" · ");

onSubmit(byId("all-flips"), () => download(`${comparePath(...ids)}/flips.csv`));

// What is shown is about the jobs in the address, and would pass for the result of the new choice.
byId("pair").addEventListener("change", () => {
  const { first, second } = byId("pair").elements;
  byId("outcome").hidden = first.value !== ids[0] || second.value !== ids[1];
});

offerChoices(await eventually(listJobs));
if (ids.every(Boolean)) {
  fill(byId("progress"), "Comparing…");
  poll(async () => {
    const jobs = await Promise.all(ids.map((id) => get(jobPath(id)))).catch(giveUp);
    show(await getLong(`${comparePath(...ids)}?flips=${FLIPS_SHOWN}`).catch(giveUp), jobs);
    return jobs.some(isOpen) ? pauseFor(jobs) : Infinity;
  });
}

function giveUp(error) {
  fill(byId("progress"));
  throw error;
}

async function listJobs() {
  const { jobs } = await get(`/jobs?limit=${MOST_CHOICES}`);
  const older = [...new Set(ids)].filter((id) => id && !jobs.some((job) => job.id === id));
  const found = await Promise.allSettled(older.map((id) => get(jobPath(id))));
  return [...jobs, ...found.flatMap(({ value }) => value ?? [])];
}

function offerChoices(jobs) {
  byId(jobs.length < 2 ? "too-few" : "pair").hidden = false;
  const { first, second } = byId("pair").elements;
  for (const select of [first, second]) {
    select.append(...jobs.map((job) =>
      html("option", { value: job.id }, `${fullName(job)} · ${dealRange(job)} · ${moment(job.created_at)}`)));
  }
  first.value = ids[0] ?? jobs[0]?.id;
  second.value = ids[1] ?? jobs.find((job) => job.id !== first.value)?.id;
}

function show(comparison, jobs) {
  const [first, second] = jobs;
  const partial = jobs.some((job) => job.retrying) ? "A retry is unfinished, so some unknown deals have had a smaller budget than their job’s."
    : jobs.some(isOpen) ? "This covers the deals that both jobs have finished so far."
    : "A job was stopped early. This covers the deals that both finished.";
  fill(byId("progress"), comparison.deals ? !comparison.complete && partial
    : "The jobs have not yet both finished a deal that they share.");
  byId("comparison").hidden = !comparison.deals;
  if (!comparison.deals) return;

  fill(byId("difference"), difference(comparison, jobs));
  fill(byId("pairs"), pairs(comparison));
  fill(byId("players"), [...new Set(jobs.map(playerInWords))].join(" "));
  drawPlot([
    { label: `First: ${questionName(first, second)}`, interval: comparison.first_rate },
    { label: `Second: ${questionName(second, first)}`, interval: comparison.second_rate },
  ]);
  fill(byId("notices"), cautionNotices(first, "First job"), cautionNotices(second, "Second job"));
  fill(byId("flips"), flips("first", first, comparison), flips("second", second, comparison));
}

function difference(comparison, [first, second]) {
  const { estimate, range } = points(comparison.difference);
  return [
    html("p.headline", estimate, html("small", " points")),
    html("p", `95% interval ${range}; McNemar’s exact test gives ${pValue(comparison.p_value)}.`),
    html("p", conclusion(comparison.difference, jobLink(first, fullName(first, second)), jobLink(second, fullName(second, first)))),
    html("p.note", `Over ${dealRange(first, comparison)}.`,
      comparison.undecided > 0 && " Undecided deals widen the interval, and add nothing to the difference or the test."),
  ];
}

function conclusion({ low, high }, first, second) {
  if (low > 0) return [first, " is won more often than ", second, "."];
  if (high < 0) return [first, " is won less often than ", second, "."];
  return ["These deals show no clear difference between ", first, " and ", second, "."];
}

function pairs({ both_won, only_first, only_second, both_lost, undecided }) {
  const heading = (scope, text) => html("th", { scope, class: scope === "col" ? "number" : null }, text);
  const cell = (deals, kind) => html("td.number", { class: kind }, count(deals));
  return [
    html("table.pairs",
      html("thead", html("tr", html("td"), heading("col", "Second won"), heading("col", "Second lost"))),
      html("tbody",
        html("tr", heading("row", "First won"), cell(both_won), cell(only_first, "flip")),
        html("tr", heading("row", "First lost"), cell(only_second, "flip"), cell(both_lost)))),
    html("p.note", `Undecided, being unknown in either job: ${counted(undecided, "deal")}.`),
  ];
}

/** Each deal opens in the job that won it. */
function flips(side, job, comparison) {
  const deals = comparison.flips[`only_${side}`];
  const more = comparison[`only_${side}`] - deals.length;
  return [
    html("dt", `Won only in the ${side}`),
    html("dd", deals.map((deal) => dealLink(job, deal)),
      html("small", deals.length ? more > 0 && `and ${count(more)} more` : "None")),
  ];
}
