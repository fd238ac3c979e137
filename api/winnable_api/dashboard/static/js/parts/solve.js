// Having the workers solve one deal.

import { get, post } from "../lib/api.js";
import { limits, poll } from "../lib/page.js";

const ASK_SECONDS = 0.2;
const BUDGET_FACTOR = 4;

/** A budget worth trying after this one was not enough. */
export const largerBudget = (nodes) =>
  Math.min(Math.max(BUDGET_FACTOR * nodes, limits.defaultNodes), limits.maxNodes);

/** Gives the finished solve. Until then, `waiting` is told why it is not: in words, or null. */
export function solve(request, waiting) {
  const submit = () => post("/solves", request);
  let id = null;
  return new Promise((resolve) => {
    poll(async () => {
      // Redis may have lost the solve. Submitting the same one again is harmless.
      const answer = await (id ? get(`/solves/${id}`).catch(submit) : submit());
      id = answer.id;
      if (["done", "failed"].includes(answer.state)) {
        resolve(answer);
        return Infinity;
      }
      waiting(answer.notice);
      return ASK_SECONDS;
    }, (problem) => problem && waiting(problem.message));
  });
}
