// One job, live.

import { chartIn } from "../charts/chart.js";
import { convergenceChart, convergenceLegend } from "../charts/convergence.js";
import { difficultyChart, difficultyLegend } from "../charts/difficulty.js";
import { effortChart, effortLegend } from "../charts/effort.js";
import { get, jobPath, studyPath } from "../lib/api.js";
import { byId, fill, html, withCode } from "../lib/dom.js";
import { capitalized, compact, count, counted, duration, moment, rate } from "../lib/format.js";
import { poll, setTitle, subject } from "../lib/page.js";
import { copyOnClick } from "../lib/transfer.js";
import { gameName, rulesInWords, variantNamed } from "../parts/catalog.js";
import { commandFor, whyNoCommand } from "../parts/command.js";
import { setUpAudit, showAudit } from "../parts/job-audit.js";
import { setUpControls, showControls, unknownWords } from "../parts/job-controls.js";
import { showDeals } from "../parts/job-deals.js";
import { labelOf, learnStudies, studyOf } from "../parts/job-studies.js";
import { setUpDownloads } from "../parts/job-downloads.js";
import {
  cautionNotices, dealLink, dealRange, difficultyText, engineWords, gradeText, isOpen, isStopped, jobTitle, pauseFor, progressBar,
  progressWords, skippedNotice, speedWords, stateBadge, timeWords, verdictBadge, VERDICTS,
} from "../parts/jobs.js";
import { isBlind, playerInWords, playerTitle, triesWords } from "../parts/players.js";
import { rerunNotice } from "../parts/rerun.js";

const path = jobPath(subject.job);
const drawConvergence = chartIn(byId("convergence"), convergenceChart);
const drawEffort = chartIn(byId("effort"), effortChart);
const drawDifficulty = chartIn(byId("difficulty"), difficultyChart);

let job;

const refresh = poll(async () => {
  // In this order, so that the summary of a job that has ended is its last.
  job = await get(path).catch(hideIfGone);
  const summary = await get(`${path}/summary`);
  await learnStudies([job]);
  if (byId("job").hidden) layOut();
  showHeading();
  showResult(summary);
  showExamples(summary);
  showControls(job);
  showAudit(job);
  showMethod();
  await showDeals(job);
  if (!byId("words").hasChildNodes()) {
    fill(byId("words"), rulesInWords(await get(`${path}/deals/${job.first_deal}`)));
  }
  fill(byId("rerun"), await rerunNotice(job));
  return pauseFor([job]);
});

setUpControls(refresh);
setUpAudit(refresh);
copyOnClick(byId("copy-command"), () => commandFor(job));
fill(byId("effort-legend"), effortLegend());
fill(byId("difficulty-legend"), difficultyLegend());

function hideIfGone(problem) {
  if (problem.status === 404) byId("job").hidden = true;
  throw problem;
}

/** The effort of a blind game says nothing about its deal, and only tries give a difficulty. */
function layOut() {
  for (const part of document.querySelectorAll(".for-searches")) part.hidden = isBlind(job);
  for (const part of document.querySelectorAll(".for-tries")) part.hidden = !job.tries;
  setUpDownloads(job);
  byId("job").hidden = false;
}

function showHeading() {
  const about = job.name ? gameName(job) : gameName(job) === job.variant && variantNamed(job.variant)?.summary;
  const crashes = `${counted(job.crashed, "deal")} crashed every worker that tried, and count as unknown: `;
  const [title, study] = [labelOf(job) ?? jobTitle(job), studyOf(job)];
  setTitle(title);
  fill(byId("name"), title);
  fill(byId("state"), stateBadge(job), " ",
    job.priority !== "normal" && html("span.badge.priority", `${capitalized(job.priority)} priority`));
  fill(byId("about"), [about, playerTitle(job), dealRange(job)].filter(Boolean).join(" · "),
    study && [" · a row of ", html("a", { href: studyPath(study.id) }, study.name || "its study")]);
  fill(byId("notices"),
    job.error && html("p.notice.bad", html("strong", "The job failed. "), job.error),
    cautionNotices(job),
    job.crashed > 0 && html("p.notice", crashes, job.crashed_deals.join(", "), "."),
    job.retrying > 0 && !isOpen(job) && html("p.notice",
      html("strong", `The retry at ${counted(job.max_nodes, "node")} is unfinished. `), unknownWords(job), " Retry again to finish it."),
    job.state === "done" && job.found < job.find && html("p.notice",
      html("strong", `Only ${count(job.found)} of the ${count(job.find)} were found. `), "Extend the job to look further."),
    skippedNotice([job]));
}

function showResult(summary) {
  const within = job.tries ? ` within ${triesWords(job.tries)}` : "";
  fill(byId("rate"), html("h2", `The ${job.player} player’s win rate${within}${isOpen(job) ? ", so far" : ""}`), winRate(summary));
  fill(byId("verdicts"), VERDICTS.map((verdict) =>
    html("div", html("dt", verdictBadge(verdict)), html("dd.amount", count(job[verdict])))));
  const pace = [speedWords(job), timeWords(job)].filter(Boolean).join(", ");
  fill(byId("progress"), progressBar(job),
    html("div.under-bar", html("span", progressWords(job)), html("span", job.notice ? withCode(job.notice) : pace)));
  fill(byId("convergence-legend"), convergenceLegend(summary));
  drawConvergence(summary);
  drawEffort(summary);
  if (!job.tries) return;
  drawDifficulty(job);
  fill(byId("replays"), job.won_within.map((each) =>
    html("div", html("dt", `Within ${triesWords(each.tries)}`), html("dd.amount", rate(each).estimate), html("dd.note", rate(each).range))));
}

function meanWords({ estimate, low, high }, unit) {
  return `${estimate.toFixed(2)} ${unit} (${low.toFixed(2)} to ${high.toFixed(2)})`;
}

function winRate({ published }) {
  if (!job.unbroken) return [html("p.headline", "–"), html("p", "No deal is finished yet.")];
  const { estimate, range } = rate(job.win_rate);
  const notes = [
    playerInWords(job),
    job.unbroken < job.done && `Over the first ${counted(job.unbroken, "deal")}, which have no gap.`,
    job.unknown > 0 && "The rate counts only proved wins; the interval lets unknown deals go either way.",
    ...published.map((each) => `Published by ${each.source}: ${each.words}.`),
  ];
  return [
    html("p.headline", estimate),
    html("p", `95% interval ${range}`),
    html("p.note", notes.filter(Boolean).join(" ")),
  ];
}

function showExamples({ examples, hardest }) {
  const verdicts = VERDICTS.filter((verdict) => verdict !== "unknown" || !isBlind(job) || job.unknown);
  fill(byId("examples"), verdicts.map((verdict) => [
    html("dt", verdictBadge(verdict)),
    html("dd", examples[verdict].map((deal) => dealLink(job, deal)), !examples[verdict].length && html("small", "None")),
  ]));
  const items = hardest.map(({ deal, verdict, nodes, min_nodes: least }) =>
    html("li", { "data-key": deal }, dealLink(job, deal), verdictBadge(verdict),
      html("small", nodes === 1 ? "1 node" : `${compact(nodes ?? least)}${nodes === null ? "+" : ""} nodes`)));
  fill(byId("hardest"), items.length ? items : html("li.note", "None yet"));
}

function showMethod() {
  const budget = `${counted(job.max_nodes, "node")} a deal${job.retrying ? ", once the retry is finished" : ""}`;
  const facts = {
    Job: job.id,
    Owner: job.owner,
    Submitted: moment(job.created_at),
    Player: capitalized(playerTitle(job)),
    Precision: job.precision && `±${Number((100 * job.precision).toPrecision(12))} points asked for`,
    "Asked for": job.find && counted(job.find, "won deal") + (job.difficulty ? ` of difficulty ${difficultyText(job.difficulty)}` : "")
      + (job.grade ? ` of grade ${gradeText(job.grade)}` : ""),
    "Mean score": job.mean_score && meanWords(job.mean_score, "cards home")
      + (job.unproved_scores ? `, with ${counted(job.unproved_scores, "score")} not proved the best` : ""),
    "Vegas return": job.vegas_return && meanWords(job.vegas_return, "a deal"),
    "Grades 1 to 5": job.graded ? `${job.grade_histogram.map(count).join(" · ")} won deals` : null,
    Budget: job.player !== "casual" && budget,
    Priority: capitalized(job.priority),
    Work: `${counted(job.nodes, "node")} in ${duration(job.cpu_seconds)} of CPU time`,
    Engine: job.solver_versions.map(engineWords).join("; then "),
    "Decks’ SHA-256": job.decks_sha256,
  };
  const obstacle = whyNoCommand(job);
  const isPart = isStopped(job) && job.unbroken < job.done;
  byId("command").hidden = byId("copy-command").hidden = Boolean(obstacle);
  fill(byId("command"), !obstacle && commandFor(job));
  fill(byId("command-note"), obstacle ?? (isPart ? `This gives the rate, which is over the first ${counted(job.unbroken, "deal")}.`
    : job.find && !isStopped(job) && "This finds the same deals. It stops once it has them, so an extended job has larger counts."));
  fill(byId("facts"), Object.entries(facts).map(([name, fact]) => fact && [html("dt", name), html("dd", fact)]));
}
