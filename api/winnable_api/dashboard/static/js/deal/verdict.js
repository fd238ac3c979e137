// The panel that says how a position stands.

import { UNKNOWN, withCards } from "../cards/faces.js";
import { byId, fill, html, withCode } from "../lib/dom.js";
import { capitalized, compact, counted } from "../lib/format.js";
import { verdictLabel } from "../parts/jobs.js";
import { largerBudget } from "../parts/solve.js";
import { isBlind } from "./adviser.js";

export const turnedUnknown = (layout) => layout.turned.includes(UNKNOWN);

/** A verdict that needs no search, in the form of `wordsFor`. */
export const PLAIN_WORDS = {
  won: { tone: "won", heading: "✓ You won", text: "All 52 cards are home." },
  unnamed: {
    tone: "unknown",
    heading: "Which card is it?",
    text: "That move turned a card that the board gives as ??. To go on, write its name in the board.",
    button: "name-card",
  },
  withheld: { heading: "Your game", text: "Whether it can still be won is not shown." },
};

/** `isDeal` is for the verdict on a whole deal, as a job would count it. A reason may name hidden cards. */
export function wordsFor(advice, approach, isDeal, seesHidden) {
  if (!advice.verdict) return progressWords(advice, approach);
  if (isBlind(approach)) return blindWords(advice, approach, isDeal);
  return { ...thoughtfulWords(advice, isDeal), ...(advice.verdict === "lost" && reasonWords(advice, seesHidden)) };
}

function reasonWords({ why, why_cards: blamed }, seesHidden) {
  if (!seesHidden) return { why: "Show the hidden cards to see why." };
  return why ? { why, blamed } : { button: "again", label: "Say why" };
}

export function showVerdict({ tone, heading, text, why, note, button, label }) {
  fill(byId("finding"),
    html("h2.amount", { class: tone }, heading),
    html("p", withCode(text)),
    why && html("div.why", why.split(/(?<=\.) /).map((sentence) => html("p", withCards(sentence)))),
    note && html("p.note", note));
  fill(byId("outlook"), heading);
  for (const each of byId("verdict").querySelectorAll("button")) each.hidden = each.id !== button;
  if (label) fill(byId(button), label);
}

function progressWords({ state, notice, error }, approach) {
  const again = { button: "again", label: "Search again" };
  const work = isBlind(approach) ? `playing the ${approach.player} player’s game` : "searching for the moves";
  return {
    queued: { heading: "Waiting", text: notice ?? "No worker has taken this up yet.", button: "stop" },
    running: { heading: "Searching…", text: notice ?? `A worker is ${work}.`, button: "stop" },
    stopped: { heading: "Stopped", text: "The search was withdrawn before it had a verdict.", ...again },
    failed: { tone: "failed", heading: "No verdict", text: capitalized(error ?? "the search failed."), ...again },
  }[state];
}

function thoughtfulWords({ verdict, moves, nodes, max_nodes: budget }, isDeal) {
  const headings = { won: "✓ Winnable", lost: "✕ Not winnable", unknown: "? Open" };
  const texts = {
    won: () => `In ${counted(moves.length, "move")}${isDeal ? "" : " from here"}, each checked by the referee.`,
    lost: () => `No line of play wins ${isDeal ? "this deal" : "from here"}, even with every card known.`,
    unknown: () => `The search was given ${counted(budget, "node")}, and did not settle it.`,
  };
  const words = {
    tone: verdict,
    heading: isDeal ? verdictLabel(verdict) : headings[verdict],
    text: texts[verdict](),
    note: nodes != null && `${counted(nodes, "node")} searched`,
  };
  const larger = verdict === "unknown" && largerBudget(budget);
  return larger > budget ? { ...words, button: "again", label: `Search ${compact(larger)} nodes` } : words;
}

function blindWords({ verdict, moves, tries_won: triesWon }, { player, peek, tries }, isDeal) {
  const who = `The ${player} player`;
  const length = `${counted(moves.length, "move")}${isDeal ? "" : " from here"}`;
  const headings = { won: `✓ ${capitalized(player)} wins`, lost: `${capitalized(player)} loses`, unknown: "? Open" };
  const texts = {
    won: `${who} wins in ${length}, without seeing the hidden cards.`,
    lost: `${who} ${moves.length ? `gives up after ${length}` : "gives up here"}. `
      + `That proves nothing: ${isDeal ? "the deal" : "the game"} may still be winnable.`,
    unknown: `${who} plans ${length}. What follows depends on a card given as ??.`,
  };
  const notes = [
    tries && triesWon != null && `It won ${triesWon} of ${tries} ${tries === 1 ? "try" : "tries"}.`,
    peek && "It may look at the last two cards.",
  ];
  return {
    tone: verdict === "won" ? "won" : "unknown",
    heading: headings[verdict],
    text: texts[verdict],
    note: notes.filter(Boolean).join(" "),
  };
}
