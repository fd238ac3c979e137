// Picking a variant and changing its options.

import { asProblem, post } from "../lib/api.js";
import { fill, html } from "../lib/dom.js";
import { capitalized } from "../lib/format.js";
import { AUTHORIZED } from "../lib/page.js";
import { changeList, changesOf, options, rulesInWords, variantNamed, variants } from "./catalog.js";

/** Brings the `rules_editor` of fields.html to life. Fires `change` when its rules do. */
export class RulesEditor extends EventTarget {
  #root;
  #variant;
  #inputs = new Map(options.map((option) => [option.name, inputFor(option)]));

  constructor(root) {
    super();
    this.#root = root;
    this.#variant = root.querySelector("[name=variant]");
    this.#variant.append(...variants.map(({ name }) => html("option", name)));
    root.querySelector(".options").append(...options.map(({ name, description }) =>
      html("label.field", html("span", name), this.#inputs.get(name), html("small", description))));
    root.addEventListener("change", ({ target }) => {
      if (target === this.#variant) this.game = { variant: target.value };
      else this.#show();
    });
    this.game = { variant: variants[0].name };
  }

  /** The variant and the changed options, as the API takes them. */
  get game() {
    return { variant: this.#variant.value, rules: changesOf(this.#wholeGame) };
  }

  set game({ variant, rules = {} }) {
    const known = variantNamed(variant) ?? variants[0];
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

  #show() {
    const { game } = this;
    const changes = changeList(this.#wholeGame).join(", ");
    fill(this.#root.querySelector(".summary"), variantNamed(game.variant).summary);
    fill(this.#root.querySelector(".changes"), changes && `(${changes})`);
    for (const [name, input] of this.#inputs) {
      input.parentElement.classList.toggle("changed", name in game.rules);
    }
    this.dispatchEvent(new Event("change"));
  }
}

function inputFor({ name, values }) {
  const attributes = { name: `rules.${name}`, autocomplete: "off" };
  if (!values.length) return html("input", attributes);
  return html("select", attributes, values.map((value) => html("option", String(value))));
}

async function wordsFor(game) {
  if (!Object.keys(game.rules).length) return rulesInWords(variantNamed(game.variant));
  try {
    return rulesInWords(await post("/rules", game));
  } catch (error) {
    return html("p.problem", capitalized(asProblem(error).message));
  }
}
