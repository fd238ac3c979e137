// The `deal_fields` and `player_fields` of fields.html, which a job and a study share.

import { fill } from "../lib/dom.js";
import { count } from "../lib/format.js";
import {
  digits, followChoices, followSource, fraction, isShown, optional, readFile, wholeNumber,
} from "../lib/forms.js";
import { limits } from "../lib/page.js";
import { isShownNumber, offerNumbering } from "./numbering.js";
import { playerInWords, usualBudget } from "./players.js";

const BUDGET_HINTS = {
  thoughtful: "A deal that uses it up is counted as unknown.",
  expert: "With more, the expert plays better and takes longer.",
};

/** The numbering follows the variant of the rules `editor`. A study's rows may have other players. */
export function setUpJobForm(form, editor, otherPlayers = () => []) {
  const { elements } = form;
  const describePlayer = () => {
    const player = elements.player.value;
    fill(elements.player.nextElementSibling, playerInWords({ player, peek: elements.peek.checked }));
    fill(elements.max_nodes.nextElementSibling, BUDGET_HINTS[player]);
    elements.max_nodes.placeholder = otherPlayers().length ? "Each player’s usual one" : count(usualBudget(player));
  };
  followSource(form);
  followChoices(form, "players", () => [elements.player.value, ...otherPlayers()]);
  offerNumbering(editor, elements.numbering, elements.first_deal);
  form.addEventListener("change", describePlayer);
  addEventListener("pageshow", describePlayer);
  describePlayer();
  elements.difficulty?.addEventListener("input", () => gradeByTheCasualPlayer(form));
}

/** A request, without its rules. What is left empty is left to the server. */
export async function readJobForm({ elements }) {
  const isTicked = (box) => isShown(box) && box.checked;
  return {
    ...(await whichDeals(elements)),
    player: elements.player.value,
    peek: isTicked(elements.peek),
    tries: optional(elements.tries, wholeNumber),
    max_nodes: optional(elements.max_nodes, wholeNumber),
    verify: elements.verify.checked,
    pruning: !isTicked(elements.no_pruning),
    priority: elements.priority.value,
    name: optional(elements.name),
    notify_url: elements.notify_url && optional(elements.notify_url),
  };
}

function gradeByTheCasualPlayer(form) {
  const { difficulty, player, tries } = form.elements;
  if (!difficulty.value.trim()) return;
  player.value = "casual";
  tries.value ||= limits.defaultTries;
  form.dispatchEvent(new Event("change"));
}

async function whichDeals(elements) {
  if (elements.source.value === "deal_file") {
    const text = await readFile(elements.deal_file, limits.bodyBytes, "readAsText");
    return { deal_file: text, numbering: elements.file_numbering.value };
  }
  const first = elements.first_deal.value.trim();
  return {
    ...howMany(elements),
    first_deal: isShownNumber(first) ? first : digits(elements.first_deal),
    numbering: elements.numbering.value,
  };
}

function howMany(elements) {
  switch (elements.source.value) {
    case "deals":
      return { deals: wholeNumber(elements.deals) };
    case "precision":
      return { precision: fraction(elements.precision) };
    default:
      return {
        find: wholeNumber(elements.find),
        difficulty: optional(elements.difficulty),
        deals: optional(elements.most_deals, wholeNumber),
      };
  }
}
