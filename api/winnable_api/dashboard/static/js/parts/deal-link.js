// A deal's address. It holds the rules and the deal in full, so it works on any server for good.

import { changeList, variants } from "./catalog.js";

/** `origin` has the `deal` and its `numbering`, unless only the cards are known. */
export function linkTo({ variant, rules, cards }, origin = {}) {
  const query = new URLSearchParams({ variant });
  for (const change of changeList({ variant, rules })) query.append("rule", change);
  if (origin.deal === undefined) query.set("cards", cards.join("-"));
  else query.set("deal", origin.deal);
  if (origin.numbering === "pysolfc") query.set("numbering", origin.numbering);
  return `${location.origin}/deal?${query}`;
}

/** The request for the deal that an address names, or null. */
export function requestFrom(query) {
  const changes = query.getAll("rule").map((change) => change.split("="));
  const game = {
    variant: query.get("variant") ?? variants[0].name,
    rules: Object.fromEntries(changes.map(([name, value = ""]) => [name, value])),
  };
  if (query.has("cards")) return { ...game, text: query.get("cards") };
  if (!query.has("deal")) return null;
  return { ...game, deal: query.get("deal"), numbering: query.get("numbering") ?? "winnable" };
}
