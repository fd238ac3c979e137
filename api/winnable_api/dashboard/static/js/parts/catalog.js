// The variants and their options, and how a set of rules is named and put in words.

import { get } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { eventually } from "../lib/page.js";

export const { variants, options } = await eventually(() => get("/variants"));

export const variantNamed = (name) => variants.find((variant) => variant.name === name);

/**
 * What a request needs beside the variant's name, with values as on a command line: the options in
 * which the rules differ from the variant's, or all those of a house game.
 */
export function changesOf({ variant, rules }) {
  const usual = variantNamed(variant)?.rules;
  const texts = Object.entries(rules).map(([name, value]) => [name, String(value)]);
  return Object.fromEntries(texts.filter(([name, text]) => !usual || text !== String(usual[name])));
}

/** Such as `["spaces=none"]`. */
export const changeList = (game) => Object.entries(changesOf(game)).map((pair) => pair.join("="));

const VALUE_WORDS = { true: "yes", false: "no", "": "none" };

export const valueWords = (value) => VALUE_WORDS[value] ?? String(value).replace("-", " ");

/** Such as "who fills a space: none". */
export const changeWords = (changes) => Object.entries(changes).map(([name, value]) =>
  `${options.find((option) => option.name === name).label.toLowerCase()}: ${valueWords(value)}`).join("; ");

export function gameName(game) {
  const changes = variantNamed(game.variant) && changeWords(changesOf(game));
  return changes ? `${game.variant} (${changes})` : game.variant;
}

export function rulesInWords({ words, published = [] }) {
  const figures = published.map((each) => `${each.words} (${each.source})`);
  return [
    html("ul.words", words.map((sentence) => html("li", sentence))),
    figures.length > 0 && html("p.note", `Published for these rules, for a player who knows every card: ${figures.join("; ")}.`),
  ];
}
