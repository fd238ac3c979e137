// The form that runs several rule sets on the same deals. The server plans the study.

import { studyPath } from "../lib/api.js";
import { byId, html } from "../lib/dom.js";
import { onSubmit, optional, wholeNumber } from "../lib/forms.js";
import { options } from "../parts/catalog.js";
import { readJobForm, setUpJobForm } from "../parts/job-form.js";
import { RulesEditor } from "../parts/rules-editor.js";
import { submitOnce } from "../parts/submit.js";

const FIRST_SETS = ["agnes", "agnes-mixed-runs"];

// What a sweep's values look like, where it cannot simply take them all.
const SAMPLE_VALUES = { columns: "1,2,3,4,5,6,7/7,6,5,4,3,2,1", reserve: "none/1,1", max_nodes: "1000,1e6", tries: "1,10" };

const form = byId("new-study");
const editors = new Map();

/** The numbering follows the baseline, whichever rule set that has become. */
const baseline = Object.defineProperty(new EventTarget(), "game", { get: () => [...editors.values()][0].game });

for (const variant of FIRST_SETS) addRuleSet({ variant });
byId("add").addEventListener("click", () => addRuleSet(baseline.game).querySelector("select").focus());
byId("add-sweep").addEventListener("click", () => addSweep().querySelector("select").focus());

setUpJobForm(form, baseline, otherPlayers);
onSubmit(form, async () => {
  const request = {
    rule_sets: [...editors].map(([box, editor]) => ({ ...editor.game, ...ownFields(box) })),
    sweep: [...byId("sweeps").children].map(readSweep),
    ...(await readJobForm(form)),
    same_decks: true,
  };
  location.assign(studyPath((await submitOnce("/studies", request)).id));
});

/** Puts a copy of the template in the list, with its button to remove it. */
function addFrom(template, list, adder, removed = () => {}) {
  const box = byId(template).content.firstElementChild.cloneNode(true);
  byId(list).append(box);
  box.querySelector(".remove").addEventListener("click", () => {
    box.remove();
    removed();
    form.dispatchEvent(new Event("change"));
    byId(adder).focus();
  });
  return box;
}

function addRuleSet(game) {
  const box = addFrom("rule-set", "rule-sets", "add", () => {
    editors.delete(box);
    numberRuleSets();
  });
  const editor = new RulesEditor(box.querySelector(".rules-editor"));
  editors.set(box, editor);
  editor.game = game;
  editor.addEventListener("change", () => baseline.dispatchEvent(new Event("change")));
  numberRuleSets();
  return box;
}

function numberRuleSets() {
  [...editors.keys()].forEach((box, index) => {
    box.querySelector("legend").textContent = `Rule set ${index + 1}${index ? "" : ", the baseline"}`;
    box.querySelector(".remove").hidden = editors.size === 1;
  });
  baseline.dispatchEvent(new Event("change"));
}

function ownFields({ elements }) {
  return {
    player: optional(elements.own_player),
    max_nodes: optional(elements.own_budget, wholeNumber),
    label: optional(elements.own_label),
  };
}

function otherPlayers() {
  const valuesOf = (name) => [...form.querySelectorAll(`[name=${name}]`)].map((select) => select.value);
  if (valuesOf("swept").includes("player")) return [...form.elements.player.options].map((option) => option.value);
  return valuesOf("own_player").filter(Boolean);
}

function addSweep() {
  const box = addFrom("sweep", "sweeps", "add-sweep");
  const { swept, sweep } = box.elements;
  swept.firstElementChild.append(...options.map(({ name }) => html("option", name)));
  swept.value = "spaces";
  swept.addEventListener("change", () => {
    sweep.value = SAMPLE_VALUES[swept.value] ?? "";
  });
  return box;
}

function readSweep({ elements }) {
  return [elements.swept.value, optional(elements.sweep)].filter(Boolean).join("=");
}
