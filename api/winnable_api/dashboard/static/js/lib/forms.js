// Reading forms, and showing what is wrong with them.

import { asProblem, Problem } from "./api.js";
import { capitalized, count } from "./format.js";
import { STATUS } from "./page.js";

// A field's name in a message of the API: one with an underscore, or the subject of a sentence.
const FIELD_NAME = /\b[a-z]+(?:_[a-z]+)+\b|(?<=^|\. )[a-z]+(?= (?:must|can|cannot|should|is|asks|allows)\b)/g;

/**
 * Runs `act` with the pressed button's value. A Problem goes to the form's alert and its field, and
 * stays until the form is sent again or, for an outage, until that is over.
 */
export function onSubmit(form, act) {
  const alert = form.querySelector(".problem");
  let shown = null;
  const show = (problem) => {
    shown = problem;
    alert.textContent = problem ? capitalized(withLabels(form, problem.message)) : "";
  };
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    show(null);
    for (const input of form.elements) input.ariaInvalid = null;
    try {
      await act(event.submitter?.value);
    } catch (error) {
      show(asProblem(error));
      pointAt(form, error.field);
    } finally {
      form.ariaBusy = "false";
    }
  });
  // The second half of a double click would land on the form as the first has left it.
  form.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
  });
  addEventListener(STATUS, ({ detail }) => shown?.isMendedBy(detail) && show(null));
  // Until now, the browser would have sent the form itself.
  form.querySelector(".primary:disabled")?.removeAttribute("disabled");
}

/** Shows only the parts of the form that belong to its chosen source. */
export const followSource = (form) => followChoices(form, "when", () => [form.elements.source.value]);

/** Shows each part with this `data-` attribute only while that lists one of the `chosen` values. */
export function followChoices(form, attribute, chosen) {
  const show = () => {
    for (const part of form.querySelectorAll(`[data-${attribute}]`)) {
      part.hidden = !part.dataset[attribute].split(" ").some((value) => chosen().includes(value));
    }
  };
  form.addEventListener("change", show);
  // After "back", the browser restores the choice without a change event.
  addEventListener("pageshow", show);
  show();
}

export const isShown = (input) => !input.closest("[hidden]");

/** What `read` makes of an input, or undefined if that is empty or not on show. */
export const optional = (input, read = ({ value }) => value.trim()) =>
  (isShown(input) && input.value.trim() ? read(input) : undefined);

/** The digits of a whole number typed as 1000000, 1,000,000, 1 000 000 or 1e6. */
export function digits(input) {
  const text = input.value.trim();
  if (/^(\d+|\d{1,3}([,_\s'’]\d{3})+)$/.test(text)) return String(BigInt(text.replace(/\D/g, "")));
  if (/^\d{1,9}(\.\d{1,9})?e\d\d?$/i.test(text) && Number.isSafeInteger(Number(text))) {
    return String(Number(text));
  }
  throw new Problem(`${labelOf(input)}: write a whole number, such as 1,000 or 1e6.`, input.name);
}

export const wholeNumber = (input) => Number(digits(input));

/** A fraction, from percentage points typed as 0.1, ±0,1 or 0.1%. */
export function fraction(input) {
  const text = input.value.replace(/^\s*±|%\s*$/g, "").replace(",", ".").trim();
  const value = Number(`${text}e-2`);
  if (value > 0 && value < 0.5) return value;
  throw new Problem(`${labelOf(input)}: write a number above 0 and below 50, such as 0.1.`, input.name);
}

export function chosenFile(input, maxBytes) {
  const [file] = input.files;
  if (!file) throw new Problem("Choose a file.", input.name);
  if (file.size > maxBytes) {
    throw new Problem(`The file is too large: the limit is ${count(maxBytes)} bytes.`, input.name);
  }
  return file;
}

/** The chosen file, read by one of FileReader's methods. One that is too large is never read. */
export function readFile(input, maxBytes, method) {
  const file = chosenFile(input, maxBytes);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () =>
      reject(new Problem("The file cannot be read. If it has changed, choose it again.", input.name));
    reader[method](file);
  });
}

function labelOf({ labels: [label], ariaLabel }) {
  return (label?.querySelector("span") ?? label)?.textContent.trim() ?? ariaLabel;
}

/** The input that stands for one of the API's fields: by its name, or else by its `data-field`. */
function inputFor(form, field) {
  const fits = (input) => [input.name, input.dataset.field].includes(field) && isShown(input);
  return field ? [...form.elements].find(fits) : undefined;
}

function withLabels(form, message) {
  return message.replace(FIELD_NAME, (field) => {
    const input = inputFor(form, field);
    return input ? `“${labelOf(input)}”` : field;
  });
}

function pointAt(form, field) {
  const input = inputFor(form, field);
  if (!input) return;
  input.closest("details")?.setAttribute("open", "");
  input.ariaInvalid = "true";
  input.focus();
}
