// Reading forms, and showing what is wrong with them.

import { asProblem, Problem } from "./api.js";
import { capitalized, count } from "./format.js";

/** Runs `act` with the pressed button's value. A Problem goes to the form's alert and its field. */
export function onSubmit(form, act) {
  const alert = form.querySelector(".problem");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    alert.textContent = "";
    for (const input of form.elements) input.ariaInvalid = null;
    try {
      await act(event.submitter?.value);
    } catch (error) {
      const problem = asProblem(error);
      alert.textContent = capitalized(problem.message);
      pointAt(form, problem.field);
    } finally {
      form.ariaBusy = "false";
    }
  });
  // Until now, the browser would have sent the form itself.
  form.querySelector(".primary:disabled")?.removeAttribute("disabled");
}

/** Shows only the parts of the form that belong to its chosen source. */
export function followSource(form) {
  const show = () => {
    for (const part of form.querySelectorAll("[data-when]")) {
      part.hidden = !part.dataset.when.split(" ").includes(form.elements.source.value);
    }
  };
  form.addEventListener("change", show);
  // After "back", the browser restores the choice without a change event.
  addEventListener("pageshow", show);
  show();
}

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

/** The chosen file, read by one of FileReader's methods. One that is too large is never read. */
export function readFile(input, maxBytes, method) {
  const [file] = input.files;
  if (!file) throw new Problem("Choose a file.", input.name);
  if (file.size > maxBytes) {
    throw new Problem(`The file is too large: the limit is ${count(maxBytes)} bytes.`, input.name);
  }
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () =>
      reject(new Problem("The file cannot be read. If it has changed, choose it again.", input.name));
    reader[method](file);
  });
}

const labelOf = (input) => input.labels[0].querySelector("span").textContent;

function pointAt(form, field) {
  const input = field && form.elements.namedItem(field);
  if (!(input instanceof Element)) return;
  input.closest("details")?.setAttribute("open", "");
  input.ariaInvalid = "true";
  input.focus();
}
