// Picking a variant and changing its options.

import { asProblem, post } from "../lib/api.js";
import { fill, html } from "../lib/dom.js";
import { capitalized } from "../lib/format.js";
import { readFile } from "../lib/forms.js";
import { AUTHORIZED, limits } from "../lib/page.js";
import { changesOf, changeWords, options, rulesInWords, valueWords, variantNamed, variants } from "./catalog.js";

const HOUSE_GAMES = "House games";

/** Brings the `rules_editor` of fields.html to life. Fires `change` when its rules do. */
export class RulesEditor extends EventTarget {
  #root;
  #variant;
  #inputs = new Map(options.map((option) => [option.name, inputFor(option)]));
  // The variants, and the house games that this editor has been given.
  #games = new Map();

  constructor(root) {
    super();
    this.#root = root;
    this.#variant = root.querySelector("[name=variant]");
    for (const variant of variants) this.#offer(variant);
    root.querySelector(".options").append(...options.map(({ name, label, description }) =>
      html("label.field", html("span", label), this.#inputs.get(name), html("small", description, " ", html("code", name)))));
    root.addEventListener("change", ({ target }) => {
      if (target === this.#variant) this.game = { variant: target.value };
      else if (target.type === "file") this.#readHouseGame(target);
      else this.#show();
    });
    this.game = { variant: variants[0].name };
  }

  /** The variant and the changed options, as the API takes them. */
  get game() {
    return { variant: this.#variant.value, rules: changesOf(this.#wholeGame) };
  }

  set game({ variant, rules = {} }) {
    if (!this.#games.has(variant) && options.every(({ name }) => name in rules)) {
      this.#offer({ name: variant, summary: "A house game", family: HOUSE_GAMES, rules });
    }
    const known = this.#games.get(variant) ?? variants[0];
    this.#variant.value = known.name;
    const values = { ...known.rules, ...rules };
    for (const [name, input] of this.#inputs) input.value = String(values[name]);
    this.#show();
  }

  get #wholeGame() {
    const rules = Object.fromEntries([...this.#inputs].map(([name, input]) => [name, input.value]));
    return { variant: this.#variant.value, rules };
  }

  /** Keeps the rules written out in `target`. */
  describeIn(target) {
    let latest = 0;
    const describe = async () => {
      const turn = ++latest;
      const words = await wordsFor(this.game);
      if (turn === latest) fill(target, words);
    };
    this.addEventListener("change", describe);
    addEventListener(AUTHORIZED, describe);
    describe();
  }

  #offer(game) {
    if (!this.#games.has(game.name)) {
      const group = [...this.#variant.children].find(({ label }) => label === game.family);
      (group ?? this.#variant.appendChild(html("optgroup", { label: game.family }))).append(html("option", game.name));
    }
    this.#games.set(game.name, game);
  }

  async #readHouseGame(input) {
    const fault = this.#root.querySelector(".house-fault");
    try {
      const game = await post("/house-games", { text: await readFile(input, limits.houseBytes, "readAsText") });
      fill(fault);
      this.#offer(game);
      this.game = { variant: game.name };
    } catch (error) {
      fill(fault, capitalized(asProblem(error).message));
    }
    input.value = "";
  }

  #show() {
    const usual = this.#games.get(this.#variant.value);
    const changed = Object.entries(this.#wholeGame.rules).filter(([name, text]) => text !== String(usual.rules[name]));
    const changes = Object.fromEntries(changed);
    fill(this.#root.querySelector(".summary"), usual.summary);
    fill(this.#root.querySelector(".changes"), changed.length > 0 && `(${changeWords(changes)})`);
    for (const [name, input] of this.#inputs) input.parentElement.classList.toggle("changed", name in changes);
    this.dispatchEvent(new Event("change"));
  }
}

function inputFor({ name, values }) {
  const attributes = { name: `rules.${name}`, autocomplete: "off" };
  if (name === "face_down") return html("input", { ...attributes, placeholder: "true, false, or 0,1,2…" });
  if (!values.length) return html("input", { ...attributes, placeholder: "None" });
  return html("select", attributes, values.map((value) => html("option", { value }, capitalized(valueWords(value)))));
}

async function wordsFor(game) {
  if (!Object.keys(game.rules).length) return rulesInWords(variantNamed(game.variant));
  try {
    return rulesInWords(await post("/rules", game));
  } catch (error) {
    return html("p.problem", capitalized(asProblem(error).message));
  }
}
