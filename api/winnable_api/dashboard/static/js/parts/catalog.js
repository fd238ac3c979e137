// The variants and their options, and how a set of rules is named and put in words.

import { get } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { eventually } from "../lib/page.js";

export const { variants, options } = await eventually(() => get("/variants"));

export const variantNamed = (name) => variants.find((variant) => variant.name === name);

/** The options in which rules differ from the variant's, with their values as on a command line. */
export function changesOf({ variant, rules }) {
  const usual = (variantNamed(variant) ?? variants[0]).rules;
  const texts = Object.entries(rules).map(([name, value]) => [name, String(value)]);
  return Object.fromEntries(texts.filter(([name, text]) => text !== String(usual[name])));
}

/** Such as `["spaces=none"]`. */
export const changeList = (game) => Object.entries(changesOf(game)).map((pair) => pair.join("="));

export const gameName = (game) => [game.variant, ...changeList(game)].join(", ");

export function rulesInWords({ words, published = [] }) {
  const figures = published.map((each) => `${each.words} (${each.source})`);
  return [
    html("ul.words", words.map((sentence) => html("li", sentence))),
    figures.length > 0 && html("p.note", `Published for these rules, for a player who knows every card: ${figures.join("; ")}.`),
  ];
}
