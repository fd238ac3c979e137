// One job, live.

import { chartIn } from "../charts/chart.js";
import { convergenceChart, convergenceLegend } from "../charts/convergence.js";
import { effortChart, effortLegend } from "../charts/effort.js";
import { get, jobPath } from "../lib/api.js";
import { byId, fill, html, withCode } from "../lib/dom.js";
import { compact, count, counted, duration, moment, percent, rate } from "../lib/format.js";
import { poll, setTitle, subject } from "../lib/page.js";
import { copyOnClick } from "../lib/transfer.js";
import { gameName, rulesInWords, variantNamed } from "../parts/catalog.js";
import { commandFor } from "../parts/command.js";
import { setUpControls, showControls } from "../parts/job-controls.js";
import { setUpDownloads } from "../parts/job-downloads.js";
import {
  dealLink, dealRange, isOpen, jobTitle, pauseFor, progressBar, progressWords, speedWords,
  stateBadge, timeWords, verdictBadge, VERDICTS,
} from "../parts/jobs.js";
import { rerunNotice } from "../parts/rerun.js";

const path = jobPath(subject.job);
const drawConvergence = chartIn(byId("convergence"), convergenceChart);
const drawEffort = chartIn(byId("effort"), effortChart);

let job;

const refresh = poll(async () => {
  // In this order, so that the summary of a job that has ended is its last.
  job = await get(path).catch(hideIfGone);
  const summary = await get(`${path}/summary`);
  byId("job").hidden = false;
  showHeading();
  showResult(summary);
  showDeals(summary);
  showControls(job);
  showMethod();
  if (!byId("words").hasChildNodes()) {
    fill(byId("words"), rulesInWords(await get(`${path}/deals/${job.first_deal}`)));
  }
  fill(byId("rerun"), await rerunNotice(job));
  return pauseFor([job]);
});

setUpControls(refresh);
setUpDownloads(() => job);
copyOnClick(byId("copy-command"), () => commandFor(job));
fill(byId("effort-legend"), effortLegend());

function hideIfGone(problem) {
  if (problem.status === 404) byId("job").hidden = true;
  throw problem;
}

function showHeading() {
  const about = job.name ? gameName(job) : gameName(job) === job.variant && variantNamed(job.variant)?.summary;
  const crashes = `${counted(job.crashed, "deal")} crashed every worker that tried, and count as unknown: `;
  setTitle(jobTitle(job));
  fill(byId("name"), jobTitle(job));
  fill(byId("state"), stateBadge(job));
  fill(byId("about"), [about, dealRange(job)].filter(Boolean).join(" · "));
  fill(byId("notices"),
    job.error && html("p.notice.bad", html("strong", "The job failed. "), job.error),
    job.crashed > 0 && html("p.notice", crashes, job.crashed_deals.join(", "), "."));
}

function showResult(summary) {
  fill(byId("rate"), html("h2", isOpen(job) ? "Win rate so far" : "Win rate"), winRate(summary));
  fill(byId("verdicts"), VERDICTS.map((verdict) =>
    html("div", html("dt", verdictBadge(verdict)), html("dd.amount", count(job[verdict])))));
  const pace = [speedWords(job), timeWords(job)].filter(Boolean).join(", ");
  fill(byId("progress"), progressBar(job),
    html("div.under-bar", html("span", progressWords(job)), html("span", job.notice ? withCode(job.notice) : pace)));
  fill(byId("convergence-legend"), convergenceLegend(summary));
  drawConvergence(summary);
  drawEffort(summary);
}

function winRate({ published }) {
  if (!job.unbroken) return [html("p.headline", "–"), html("p", "No deal is finished yet.")];
  const { estimate, range } = rate(job.win_rate);
  const notes = [
    job.unbroken < job.done && `Over the first ${counted(job.unbroken, "deal")}, which have no gap.`,
    job.unknown > 0 && "The rate counts only proved wins; the interval lets unknown deals go either way.",
    ...published.map((each) => `${each.source} gives ${percent(each.estimate)} of ${count(each.deals)} deals.`),
  ];
  return [
    html("p.headline", estimate),
    html("p", `95% interval ${range}`),
    html("p.note", notes.filter(Boolean).join(" ")),
  ];
}

function showDeals({ examples, hardest }) {
  fill(byId("examples"), VERDICTS.map((verdict) => [
    html("dt", verdictBadge(verdict)),
    html("dd", examples[verdict].map((deal) => dealLink(job, deal)), !examples[verdict].length && html("small", "None")),
  ]));
  const items = hardest.map(({ deal, verdict, nodes, min_nodes: least }) =>
    html("li", { "data-key": deal }, dealLink(job, deal), verdictBadge(verdict),
      html("small", nodes === 1 ? "1 node" : `${compact(nodes ?? least)}${nodes === null ? "+" : ""} nodes`)));
  fill(byId("hardest"), items.length ? items : html("li.note", "None yet"));
}

function showMethod() {
  const facts = {
    Job: job.id,
    Submitted: moment(job.created_at),
    Precision: job.precision && `±${Number((100 * job.precision).toPrecision(12))} points asked for`,
    Budget: `${counted(job.max_nodes, "node")} a deal`,
    Work: `${counted(job.nodes, "node")} in ${duration(job.cpu_seconds)} of CPU time`,
    "Solver version": job.solver_version,
    "Decks’ SHA-256": job.decks_sha256,
  };
  fill(byId("command"), commandFor(job));
  fill(byId("facts"), Object.entries(facts).map(([name, fact]) => fact && [html("dt", name), html("dd", fact)]));
}
