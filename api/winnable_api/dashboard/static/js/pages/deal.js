// One deal: watch it being won, or play it.

import { Adviser, isBlind } from "../deal/adviser.js";
import { offerFiles } from "../deal/files.js";
import { Game } from "../deal/game.js";
import { offerNewDeals } from "../deal/new-deal.js";
import { Viewer } from "../deal/viewer.js";
import { get, jobPath, post } from "../lib/api.js";
import { byId, fill, html } from "../lib/dom.js";
import { eventually, limits, setTitle, subject } from "../lib/page.js";
import { copyOnClick } from "../lib/transfer.js";
import { changesOf, gameName } from "../parts/catalog.js";
import { editBoard, showCardsInForm, skippedKey, startEmpty, startFrom } from "../parts/deal-form.js";
import { addressOf, approachOf, linkTo, readLink } from "../parts/deal-link.js";
import { cautions, jobLink } from "../parts/jobs.js";
import { dealTitle } from "../parts/numbering.js";

// Browsers stop a page that rewrites its address many times a second, as a key held down would.
const ADDRESS_DELAY_MS = 150;

const link = readLink(location);

if (subject.job) show(await eventually(readFromJob));
else if (link.start) show(await eventually(readFromLink));
else startEmpty();

async function readFromLink() {
  const position = await post("/positions", { ...link.start, after: link.after });
  return { start: link.start, position, name: link.name, adviser: new Adviser(link.start, link.approach) };
}

async function readFromJob() {
  const path = jobPath(subject.job);
  const [job, deal] = await Promise.all([get(path), get(`${path}/deals/${encodeURIComponent(subject.number)}`)]);
  const cards = job.decks_sha256 ? { cards: deal.cards } : { deal: deal.deal, numbering: job.numbering };
  const start = { variant: job.variant, rules: changesOf(job), ...cards };
  const position = await post("/positions", { ...start, after: link.after });
  const name = deal.name ?? (job.decks_sha256 && `Deal ${deal.deal}`);
  return { start, position, name, job, adviser: adviserFor(start, job, deal.verdict) };
}

/** The job's player, unless the address has since been given another. */
function adviserFor(start, job, verdict) {
  if (location.search) return new Adviser(start, link.approach);
  const approach = approachOf(job);
  // During a retry, an unknown deal may not have had the job's budget yet.
  // A verdict that is in doubt, or was taken on trust, is not shown as proved.
  const isSettled = verdict && !(verdict === "unknown" && job.retrying) && !cautions(job).length;
  if (isBlind(job) || !isSettled) return new Adviser(start, approach);
  // As in an export: today's solver may need more nodes for a win than the one that found it.
  if (verdict === "won") return new Adviser(start, { max_nodes: Math.max(job.max_nodes, limits.defaultNodes) });
  // Only a win has anything that the job did not keep: its moves.
  const adviser = new Adviser(start, approach);
  adviser.learn({ after: [], verdict, max_nodes: job.max_nodes });
  return adviser;
}

function show({ start, position, name, job, adviser }) {
  const game = new Game(start, position);
  const named = () => ({ ...game.position, name: name ?? position.name });
  showHeading(named(), job);
  showSkipped(position.skipped);
  startFrom(named(), () => ({ player: adviser.approach.player, peek: adviser.approach.peek }));

  const viewer = new Viewer(game, adviser, link.view);
  const state = () => ({ view: viewer.view, approach: adviser.approach });
  const showTexts = () => {
    offerFiles(game.position, position.deal, viewer.showsHidden);
    showCardsInForm(viewer.showsSource);
  };
  showTexts();
  viewer.addEventListener("change", showTexts);
  offerNewDeals(position, state);
  keepAddress(viewer, () =>
    job ? addressOf(location.pathname, new URLSearchParams(), game.moves, state()) : linkTo(named(), state()));
  copyOnClick(byId("copy-link"), () => linkTo(named(), state()));
  byId("name-card").addEventListener("click", () => editBoard(game.position.formats.board));
  byId("deal-actions").hidden = false;
}

function showHeading(position, job) {
  const { deal, numbering, name, cards, variant, layout } = position;
  const own = cards.length ? "Your deal" : "Your board";
  const title = deal === null ? name || own : dealTitle(deal, numbering);
  setTitle(`${title} of ${variant}`);
  fill(byId("name"), title);
  fill(byId("about"), gameName(position), ` · foundations start from ${layout.base.replace("T", "10")}`,
    job && [" · from ", jobLink(job, job.name || "its job")],
    deal === null && " · laid out below as it was read");
}

function showSkipped(fromLink) {
  const sentences = JSON.parse(sessionStorage.getItem(skippedKey(location.href))) ?? fromLink;
  fill(byId("skipped"), sentences.map((sentence) => html("p", sentence)));
  byId("skipped").hidden = !sentences.length;
}

/** The address follows the game, so that a reload or a bookmark loses no move. */
function keepAddress(viewer, getAddress) {
  let written = getAddress();
  let timer;
  viewer.addEventListener("change", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (getAddress() !== written) history.replaceState(null, "", (written = getAddress()));
    }, ADDRESS_DELAY_MS);
  });
  // The browser does not load a link that differs only in the moves after its #.
  addEventListener("hashchange", () => {
    if (location.hash.startsWith("#after=")) location.reload();
    else history.replaceState(null, "", written);
  });
}
