// The form that runs several rule sets on the same deals.

import { asProblem, post, Problem } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { followSource, onSubmit } from "../lib/forms.js";
import { RulesEditor } from "../parts/rules-editor.js";
import { readJobFields, submitJobs } from "../parts/submit.js";

const FIRST_SETS = ["agnes", "agnes-mixed-runs"];
const FEWEST_SETS = 2;

const form = byId("new-study");
const editors = new Map();

for (const variant of FIRST_SETS) addRuleSet({ variant });
byId("add").addEventListener("click", () => {
  addRuleSet([...editors.values()][0].game).querySelector("select").focus();
});

followSource(form);
onSubmit(form, async () => {
  const games = [...editors.values()].map((editor) => editor.game);
  const fields = await readJobFields(form);
  await checkAll(games, fields);
  const ids = await submitJobs(games.map((game) => ({ ...game, ...fields })));
  location.assign(`/study?jobs=${ids}`);
});

function addRuleSet(game) {
  const box = byId("rule-set").content.firstElementChild.cloneNode(true);
  byId("rule-sets").append(box);
  editors.set(box, new RulesEditor(box.querySelector(".rules-editor")));
  editors.get(box).game = game;
  box.querySelector(".remove").addEventListener("click", () => {
    editors.delete(box);
    box.remove();
    numberRuleSets();
    byId("add").focus();
  });
  numberRuleSets();
  return box;
}

function numberRuleSets() {
  [...editors.keys()].forEach((box, index) => {
    box.querySelector("legend").textContent = `Rule set ${index + 1}${index ? "" : ", the baseline"}`;
    box.querySelector(".remove").hidden = editors.size <= FEWEST_SETS;
  });
}

/** Before any job starts: each rule set is possible, is new, and deals the same decks as the first. */
async function checkAll(games, { first_deal: deal = 1, numbering = "winnable" }) {
  const seen = [];
  for (const [index, game] of games.entries()) {
    const name = `Rule set ${index + 1}`;
    const { rules, cards } = await post("/deals", { ...game, deal, numbering }).catch((error) => {
      const { message, field, status } = asProblem(error);
      if (field === "deal") throw new Problem(message, "first_deal");
      throw status === 422 ? new Problem(`${name}: ${message}`) : error;
    });
    const twin = seen.findIndex((other) => other.rules === JSON.stringify(rules));
    if (twin >= 0) throw new Problem(`${name} is the same as rule set ${twin + 1}. Change or remove it.`);
    seen.push({ rules: JSON.stringify(rules), cards: cards.join() });
    if (seen[0].cards !== cards.join()) {
      throw new Problem(
        `${name} deals PySolFC’s shuffles in another order than rule set 1, so they would not be the`
          + " same deals. Use winnable’s numbering.",
        "numbering",
      );
    }
  }
}
