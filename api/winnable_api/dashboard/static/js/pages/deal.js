// One deal: its cards, its verdict and its solution.

import { Player } from "../cards/player.js";
import { positionsOf } from "../cards/positions.js";
import { Table } from "../cards/table.js";
import { get, jobPath, post } from "../lib/api.js";
import { byId, fill, html, withCode } from "../lib/dom.js";
import { compact, counted } from "../lib/format.js";
import { eventually, limits, query, setTitle, solverVersion, subject } from "../lib/page.js";
import { copyOnClick, save } from "../lib/transfer.js";
import { gameName } from "../parts/catalog.js";
import { editor, suggest } from "../parts/deal-form.js";
import { linkTo, requestFrom } from "../parts/deal-link.js";
import { jobLink, verdictLabel } from "../parts/jobs.js";
import { largerBudget, solve } from "../parts/solve.js";

const request = requestFrom(query);

editor.describeIn(byId("words"));
if (subject.job) show(await eventually(readFromJob));
else if (request) show(await eventually(readFromLink));

/** `origin` is what the deal's link needs besides its cards. */
async function readFromJob() {
  const path = jobPath(subject.job);
  const [job, deal] = await Promise.all([get(path), get(`${path}/deals/${encodeURIComponent(subject.number)}`)]);
  const origin = job.decks_sha256 ? {} : { deal: deal.deal, numbering: job.numbering };
  return { deal, origin, job };
}

async function readFromLink() {
  return { deal: await post("/deals", request), origin: request };
}

function show({ deal, origin, job }) {
  showHeading(deal, origin, job);
  offerFiles(deal, origin.deal ?? deal.deal ?? "deal");
  suggest(deal, origin);
  copyOnClick(byId("copy-link"), () => linkTo(deal, origin));
  byId("viewer").hidden = byId("deal-actions").hidden = byId("write").hidden = false;

  const table = new Table(deal);
  table.load(positionsOf(deal.layout, deal.rules, []));
  fill(byId("step"), "The deal");
  const search = job ? { max_nodes: job.max_nodes, pruning: job.pruning } : {};
  // As in an export: this solver may need more nodes for a win than the one that found it.
  if (deal.verdict === "won" && job.solver_version !== solverVersion) {
    search.max_nodes = Math.max(job.max_nodes, limits.defaultNodes);
    search.pruning = true;
  }
  // Only a win has anything that the job did not keep: its moves.
  if (deal.verdict && deal.verdict !== "won") showVerdict({ ...search, verdict: deal.verdict }, deal, table);
  else findSolution(search, deal, table);
}

function showHeading(deal, origin, job) {
  const number = origin.deal ?? deal.deal;
  const whose = origin.numbering === "pysolfc" ? "PySolFC deal" : "Deal";
  const name = number === undefined ? "Your deal" : `${whose} ${number}`;
  setTitle(`${name} of ${deal.variant}`);
  fill(byId("name"), name);
  fill(byId("about"), gameName(deal), ` · foundations start from ${deal.layout.base.replace("T", "10")}`,
    job && [" · from ", jobLink(job, job.name || "its job")],
    number === undefined && " · laid out below as it was read");
}

async function findSolution(search, deal, table) {
  const { variant, rules, cards } = deal;
  const waiting = (obstacle) => fill(byId("verdict"),
    deal.verdict === "won" ? verdictHeading("won") : html("h2.amount", obstacle ? "Waiting" : "Solving…"),
    html("p", withCode(obstacle ?? "A worker is searching for the moves.")));
  waiting(null);
  const answer = await solve({ variant, rules, cards, ...search }, waiting);
  showVerdict(answer, deal, table);
  if (answer.verdict === "won") new Player(table, positionsOf(deal.layout, rules, answer.moves), answer.moves);
}

function showVerdict({ verdict, error, moves, nodes, max_nodes: budget, pruning }, deal, table) {
  if (!verdict) {
    fill(byId("verdict"), html("h2.amount.failed", "No verdict"), html("p", error));
    return;
  }
  const meaning = {
    won: () => `In ${counted(moves.length, "move")}, each checked by the referee.`,
    lost: () => "No line of play wins this deal, even with every card known.",
    unknown: () => `The search was given ${counted(budget, "node")}, and did not settle it.`,
  };
  const larger = largerBudget(budget);
  const again = html("button", `Search ${compact(larger)} nodes`);
  again.addEventListener("click", () => findSolution({ max_nodes: larger, pruning }, deal, table));
  fill(byId("verdict"),
    verdictHeading(verdict),
    html("p", meaning[verdict]()),
    nodes != null && html("p.note", `${counted(nodes, "node")} searched`),
    verdict === "unknown" && larger > budget && again);
}

function verdictHeading(verdict) {
  return html("h2.amount", { class: verdict }, verdictLabel(verdict));
}

function offerFiles({ variant, formats }, number) {
  const format = byId("format");
  const text = () => formats[format.value];
  const write = () => fill(byId("file"), text());
  format.addEventListener("change", write);
  write();
  copyOnClick(byId("copy-file"), text);
  byId("save-file").addEventListener("click", () =>
    save(text(), `${variant}-${number}-${format.value}.${format.value === "solvitaire" ? "json" : "txt"}`));
}
