// Whose rate a result is, in words.

import { compact, count } from "../lib/format.js";
import { limits } from "../lib/page.js";

export const isBlind = ({ player }) => player !== "thoughtful";

export const usualBudget = (player) => (player === "expert" ? limits.expertNodes : limits.defaultNodes);

export const triesWords = (tries) => `${count(tries)} ${tries === 1 ? "try" : "tries"}`;

/** Such as "casual player with peek, 10 tries". */
export function playerTitle({ player, peek, tries }) {
  return `${player} player${peek ? " with peek" : ""}${tries ? `, ${triesWords(tries)}` : ""}`;
}

/** The casual player searches nothing, so its budget has no effect. */
export const hasOwnBudget = ({ player, max_nodes: nodes }) => player !== "casual" && nodes !== usualBudget(player);

/** What sets a job's search apart from the usual one, as a list. */
export const searchWords = (job) =>
  [hasOwnBudget(job) && `${exactly(job.max_nodes)} nodes`, !job.pruning && "no pruning", job.engine === "general" && "general engine"].filter(Boolean);

export function playerInWords({ player, peek }) {
  if (player === "thoughtful") return "The thoughtful player knows every card, and plays perfectly.";
  const sees = peek ? "no hidden card but the stock’s last two" : "no hidden card";
  return `The ${player} player is a program that sees ${sees}. A deal that it lost may be winnable.`;
}

/** Short where that loses no digit, so that two budgets never read alike. */
const exactly = (nodes) => (nodes >= 1e6 && nodes === Number(nodes.toPrecision(3)) ? compact(nodes) : count(nodes));
