// A deal's address. It holds the rules and the deal in full, so it works on any server for good.

import { limits } from "../lib/page.js";
import { changeList, variants } from "./catalog.js";

// Servers refuse much longer addresses. The moves of a long game go after the #, which is not sent.
const LONGEST_SENT = 3000;

const number = (text) => (/^\d+$/.test(text) ? Number(text) : text);
const truth = (text) => ({ true: true, false: false })[text] ?? text;

// The fields of a solve that a link holds, each with its reader. The server refuses a bad value.
const APPROACH = { player: String, peek: truth, tries: number, max_nodes: number, pruning: truth, engine: String };
const USUAL = { player: "thoughtful", peek: false, pruning: true, engine: "auto" };

/** The fields of a job or a solve that say how a deal is played, where they are not the usual ones. */
export function approachOf(asking) {
  // The expert has a default budget of its own.
  const usual = asking.player === "expert" ? USUAL : { ...USUAL, max_nodes: limits.defaultNodes };
  const given = Object.keys(APPROACH).filter((name) => asking[name] != null && asking[name] !== usual[name]);
  return Object.fromEntries(given.map((name) => [name, asking[name]]));
}

/** The address of what `POST /positions` gave, in a `view`, for a player's `approach`. */
export function linkTo(position, state) {
  const { variant, deal, numbering, cards, start, name } = position;
  const query = new URLSearchParams({ variant });
  for (const change of changeList(position)) query.append("rule", change);
  if (deal !== null) query.set("deal", deal);
  else if (cards.length) query.set("cards", cards.join("-"));
  else query.set("board", start);
  if (deal !== null && numbering !== "winnable") query.set("numbering", numbering);
  if (name) query.set("name", name);
  return addressOf("/deal", query, position.after, state);
}

/** The same for a page whose path names the deal. */
export function addressOf(path, query, after, { view, approach }) {
  const moves = new URLSearchParams(after.length ? { after: after.join(" ") } : {});
  for (const [name, value] of Object.entries(approachOf(approach))) query.set(name, value);
  if (view !== usualView(after.length)) query.set("view", view);
  const address = new URL(path, location.origin);
  address.search = [query, moves].map(String).filter(Boolean).join("&");
  if (address.href.length > LONGEST_SENT) Object.assign(address, { search: query, hash: moves });
  return address.href;
}

/** What an address holds. `start` is the request for its deal, or null. */
export function readLink({ search, hash }) {
  const query = new URLSearchParams(search);
  const after = new URLSearchParams(hash.slice(1)).get("after") ?? query.get("after") ?? "";
  const given = Object.entries(APPROACH).filter(([name]) => query.has(name));
  return {
    start: startOf(query),
    name: query.get("name"),
    after,
    view: ["watch", "play"].includes(query.get("view")) ? query.get("view") : usualView(after),
    approach: Object.fromEntries(given.map(([name, read]) => [name, read(query.get(name))])),
  };
}

const usualView = (hasMoves) => (hasMoves ? "play" : "watch");

function startOf(query) {
  const changes = query.getAll("rule").map((change) => change.split("="));
  const game = {
    variant: query.get("variant") ?? variants[0].name,
    rules: Object.fromEntries(changes.map(([name, value = ""]) => [name, value])),
  };
  const text = query.get("cards") ?? query.get("board");
  if (text !== null) return { ...game, text };
  if (!query.has("deal")) return null;
  return { ...game, deal: query.get("deal"), numbering: query.get("numbering") ?? undefined };
}
